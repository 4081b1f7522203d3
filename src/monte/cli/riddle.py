"""`monte solve` and `monte simulate`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from monte import exact
from monte.backends import load_backend, name_of, resolve_auto
from monte.cli.cluster import dask_cluster
from monte.cli.options import Json, Seed, parse_count
from monte.cli.output import emit_json, emit_sections
from monte.display.progress import progress
from monte.pages import riddle as page
from monte.riddle.matchups import (
    Matchup,
    exact_matchup,
    named_decks,
    pairings,
    simulated_matchup,
)
from monte.riddle.tournament import Tournament
from monte.simulation import MAX_WORKERS
from monte.system import files
from monte.system.arguments import chosen_seed, whole_number
from monte.tally import Tally

QUICK_STEPS = 8_000_000  # of the solver, for all the match-ups: a second or two

Decks = Annotated[list[str] | None, typer.Argument(metavar="DECK", hidden=True)]
Target = Annotated[int, typer.Option(metavar="N", help="Points needed to win.")]
Ties = Annotated[
    str, typer.Option(metavar="nobody|dealer", help="Who scores on equal cards.")
]
Plot = Annotated[
    Path | None, typer.Option(metavar="FILE", help="A heatmap: .png, .svg or .pdf.")
]
Games = Annotated[
    str, typer.Option(metavar="N", help="For each match-up, as in 1e9 or 10M.")
]
BackendName = Annotated[
    str, typer.Option(metavar="NAME", help="A built-in name, or my_module:MyClass.")
]
Workers = Annotated[int, typer.Option(metavar="N", help="Threads or processes.")]
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster.")
]


def solve(
    decks: Decks = None,
    target: Target = 5,
    ties: Ties = "nobody",
    plot: Plot = None,
    json: Json = False,
) -> None:
    """Work out the exact odds of every match-up.

    A DECK is red, blue, black, or cards such as "mine=4xA 4x9 7 7 7 7". The default is
    the puzzle's three decks.
    """
    named = named_decks(decks or [])
    games = pairings(named, target, ties)
    if plot:
        files.check_picture(plot)
    exact.require_all_solvable(list(games.values()))

    matchups = []
    with progress("Solving", len(games)) as report:
        for (player, dealer), game in games.items():
            matchups.append(exact_matchup(player, dealer, exact.solve(game)))
            report(len(matchups))

    rules = page.rules(target, ties)
    if json:
        emit_json(page.as_data(matchups))
    else:
        emit_sections(page.sections(named, rules, matchups))
    if plot:
        _write_heatmap(plot, matchups, f"{rules}\nExact odds")


def simulate(
    decks: Decks = None,
    target: Target = 5,
    ties: Ties = "nobody",
    plot: Plot = None,
    json: Json = False,
    games: Games = "1M",
    backend: BackendName = "auto",
    seed: Seed = None,
    workers: Workers = 1,
    scheduler: Scheduler = None,
) -> None:
    """Estimate the odds of every match-up by playing it.

    A DECK is red, blue, black, or cards such as "mine=4xA 4x9 7 7 7 7". The default is
    the puzzle's three decks.
    """
    named = named_decks(decks or [])
    pairs = pairings(named, target, ties)
    count = parse_count("--games", games)
    seed = chosen_seed("--seed", seed)
    whole_number("--workers", workers, 1, MAX_WORKERS)
    if plot:
        files.check_picture(plot)

    backend = name_of(resolve_auto(backend))
    tournament = Tournament(
        games=list(pairs.values()),
        count=count,
        backend=backend,
        seed=seed,
        workers=workers,
    )
    tallies = _play(tournament, scheduler)
    matchups = []
    for ((player, dealer), game), tally in zip(pairs.items(), tallies, strict=True):
        allowed = QUICK_STEPS // len(pairs)
        is_quick = exact.steps(game, QUICK_STEPS) <= allowed
        odds = None
        if is_quick:
            odds = exact.solve(game)
        matchups.append(simulated_matchup(player, dealer, tally, odds))

    rules = page.rules(target, ties)
    if json:
        settings = {"backend": backend, "seed": seed}
        emit_json(settings | page.as_data(matchups))
    else:
        note = f"{count:,} games each. To repeat: --backend {backend} --seed {seed}"
        emit_sections(page.sections(named, rules, matchups, note))
    if plot:
        _write_heatmap(plot, matchups, f"{rules}\n{count:,} simulated games each")


def _play(tournament: Tournament, scheduler: str | None) -> list[Tally]:
    with progress("Playing", 1) as report:
        if scheduler is None:
            return tournament.play_locally(report)
        load_backend(tournament.backend)
        with dask_cluster(scheduler) as cluster:
            workers = min(max(tournament.workers, cluster.threads), MAX_WORKERS)
            tournament = replace(tournament, workers=workers)
            return tournament.play(report, cluster.executor, cluster.check_alive)


def _write_heatmap(path: Path, matchups: list[Matchup], title: str) -> None:
    from monte.riddle.heatmap import heatmap

    file_format = files.picture_format(path)
    picture = heatmap(matchups, title, file_format)
    files.write_whole(path, picture)
