"""`monte solve` and `monte simulate`."""

from pathlib import Path
from typing import Annotated

import typer

from monte import exact
from monte.backends import load_backend, name_of, resolve_auto
from monte.cli.cluster import dask_cluster
from monte.cli.options import Json, Seed, parse_games
from monte.cli.output import emit_json, emit_sections
from monte.display.progress import progress
from monte.puzzle import answers
from monte.puzzle.matchups import Matchup, exact_matchup, named_decks, pairings, simulated_matchup
from monte.puzzle.playing import Playing
from monte.simulation import MAX_WORKERS
from monte.system import files
from monte.system.arguments import chosen_seed, whole_number

QUICK_STEPS = 8_000_000  # of the solver, for all the match-ups: a second or two

DECKS = 'red, blue, black, or cards such as "mine=4xA 4x9 7 7 7 7". Default: all three.'
Decks = Annotated[list[str] | None, typer.Argument(metavar="DECK", help=DECKS)]
Target = Annotated[int, typer.Option(metavar="N", help="Points needed to win.")]
Ties = Annotated[str, typer.Option(metavar="nobody|dealer", help="Who scores on equal cards.")]
Plot = Annotated[Path | None, typer.Option(metavar="FILE", help="A heatmap: .png, .svg or .pdf.")]
Games = Annotated[str, typer.Option(metavar="N", help="For each match-up: 1e9, 1,000,000, 10M ...")]
Name = Annotated[str, typer.Option(metavar="NAME", help="A built-in name, or my_module:MyClass.")]
Address = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster.")]


def solve(
    decks: Decks = None,
    target: Target = 5,
    ties: Ties = "nobody",
    plot: Plot = None,
    json: Json = False,
) -> None:
    """Work out the exact odds of every match-up."""
    named = named_decks(decks or [])
    games = pairings(named, target, ties)
    if plot:
        files.check_picture(plot)
    exact.require_all_solvable([*games.values()])
    matchups = []
    with progress("Solving", len(games)) as report:
        for (player, dealer), game in games.items():
            matchups.append(exact_matchup(player, dealer, exact.solve(game)))
            report(len(matchups))

    rules = answers.rules(target, ties)
    if json:
        emit_json(answers.as_data(matchups))
    else:
        emit_sections(answers.sections(named, rules, matchups))
    _plot(plot, matchups, f"{rules}\nExact odds")


def simulate(
    decks: Decks = None,
    target: Target = 5,
    ties: Ties = "nobody",
    plot: Plot = None,
    json: Json = False,
    games: Games = "1M",
    backend: Name = "auto",
    seed: Seed = None,
    workers: Annotated[int, typer.Option(metavar="N", help="Threads or processes.")] = 1,
    scheduler: Address = None,
) -> None:
    """Estimate the odds of every match-up by playing it."""
    named = named_decks(decks or [])
    pairs = pairings(named, target, ties)
    count, seed = parse_games(games), chosen_seed("--seed", seed)
    whole_number("--workers", workers, 1, MAX_WORKERS)
    if plot:
        files.check_picture(plot)

    backend = name_of(resolve_auto(backend))
    plan = Playing([*pairs.values()], count, backend, seed, workers)
    with progress("Playing", 1) as report:
        if scheduler is None:
            tallies = plan.here(report)
        else:
            load_backend(backend)
            with dask_cluster(scheduler) as (executor, threads, check):
                plan.workers = min(max(workers, threads), MAX_WORKERS)
                tallies = plan.play(report, executor, check)
    matchups = []
    for (pair, game), tally in zip(pairs.items(), tallies, strict=True):
        quick = exact.steps(game, QUICK_STEPS) <= QUICK_STEPS // len(pairs)
        matchups.append(simulated_matchup(*pair, tally, exact.solve(game) if quick else None))

    rules = answers.rules(target, ties)
    if json:
        emit_json({"backend": backend, "seed": seed} | answers.as_data(matchups))
    else:
        how = f"{count:,} games each. To repeat: --backend {backend} --seed {seed}"
        emit_sections(answers.sections(named, rules, matchups, how))
    _plot(plot, matchups, f"{rules}\n{count:,} simulated games each")


def _plot(plot: Path | None, matchups: list[Matchup], title: str) -> None:
    if plot:
        from monte.puzzle.heatmap import heatmap

        files.write_whole(plot, heatmap(matchups, title, plot.suffix.lower()[1:]))
