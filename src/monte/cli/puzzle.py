"""`monte solve` and `monte simulate`."""

from contextlib import ExitStack, closing
from pathlib import Path
from typing import Annotated

import typer

from monte import exact, files
from monte.arguments import whole_number
from monte.backends import load_backend, name_of, resolve_auto
from monte.cli.cluster import dask_executor
from monte.cli.options import Json, Seed, chosen_seed, parse_games
from monte.cli.output import emit_json, emit_sections
from monte.display.progress import progress
from monte.puzzle.matchups import Matchup, exact_matchup, named_decks, pairings, simulated_matchup
from monte.simulation import MAX_WORKERS, derive_seed, empty_tally, simulate_in_parts

QUICK_STEPS = 8_000_000  # of the solver, for all the match-ups: a second or two

Decks = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="DECK",
        help='red, blue, black, or cards with an optional name: "mine=4xA 4x9 7 7 7 7". '
        "By default, the puzzle's three.",
    ),
]
Target = Annotated[int, typer.Option(metavar="N", help="Points needed to win.")]
Ties = Annotated[str, typer.Option(metavar="nobody|dealer", help="Who scores on equal cards.")]
Plot = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Write a heatmap: .png, .svg or .pdf.")
]


def solve(
    decks: Decks = None,
    target: Target = 5,
    ties: Ties = "nobody",
    plot: Plot = None,
    json: Json = False,
) -> None:
    """Work out the exact odds of every match-up."""
    from monte.puzzle import answers

    named = named_decks(decks or [])
    games = pairings(named, target, ties)
    if plot:
        files.check_picture(plot)
    for game in games.values():
        exact.require_solvable(game)
    matchups = []
    with progress("Solving", len(games)) as report:
        for (player, dealer), game in games.items():
            matchups.append(exact_matchup(player, dealer, exact.solve(game)))
            report(len(matchups))

    rules = answers.rules(target, ties)
    if json:
        emit_json(answers.solved_data(matchups))
    else:
        emit_sections(answers.solved(named, rules, matchups))
    _plot(plot, matchups, f"{rules}\nExact odds")


def simulate(
    decks: Decks = None,
    target: Target = 5,
    ties: Ties = "nobody",
    plot: Plot = None,
    json: Json = False,
    games: Annotated[
        str, typer.Option(metavar="N", help="For each match-up: 1e9, 1,000,000, 10M ...")
    ] = "1M",
    backend: Annotated[
        str, typer.Option(metavar="NAME", help="A built-in name, or my_module:MyClass.")
    ] = "auto",
    seed: Seed = None,
    workers: Annotated[int, typer.Option(metavar="N", help="Threads or processes.")] = 1,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster.")
    ] = None,
) -> None:
    """Estimate the odds of every match-up by playing it."""
    from monte.puzzle import answers

    named = named_decks(decks or [])
    pairs = pairings(named, target, ties)
    count, seed = parse_games(games), chosen_seed(seed)
    whole_number("--workers", workers, 1, MAX_WORKERS)
    if plot:
        files.check_picture(plot)

    tallies = {pair: empty_tally(game) for pair, game in pairs.items()}
    with ExitStack() as stack:
        report = stack.enter_context(progress("Playing", count * len(pairs)))
        backend = name_of(resolve_auto(backend))
        load_backend(backend)
        executor = None
        if scheduler is not None:
            executor, threads = stack.enter_context(dask_executor(scheduler))
            workers = min(max(workers, threads), MAX_WORKERS)
        for index, (pair, game) in enumerate(pairs.items()):
            stream = derive_seed(seed, "match-up", index)
            parts = simulate_in_parts(game, count, backend, stream, workers, executor)
            for part in stack.enter_context(closing(parts)):
                tallies[pair] += part
                report(index * count + tallies[pair].games)

    quick = (item for item in pairs.items() if exact.fits(item[1], QUICK_STEPS // len(pairs)))
    odds = {pair: exact.solve(game) for pair, game in quick}
    matchups = [simulated_matchup(*pair, tally) for pair, tally in tallies.items()]
    rules = answers.rules(target, ties)
    if json:
        emit_json(
            {"backend": backend, "seed": seed} | answers.simulated_data(matchups, tallies, odds)
        )
    else:
        how = f"{count:,} games each. To repeat: --backend {backend} --seed {seed}"
        emit_sections(answers.simulated(named, rules, how, matchups, tallies, odds))
    _plot(plot, matchups, f"{rules}\n{count:,} simulated games each")


def _plot(plot: Path | None, matchups: list[Matchup], title: str) -> None:
    if plot:
        from monte.puzzle.heatmap import heatmap

        files.write_whole(plot, heatmap(matchups, title, plot.suffix.lower()[1:]))
