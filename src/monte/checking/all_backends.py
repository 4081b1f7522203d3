"""Do the backends agree with the exact odds, and with each other?

A backend is one version of the code that plays the card game.
"""

from collections.abc import Sequence
from itertools import combinations

from monte.backends import Backend, name_of
from monte.checking import significance
from monte.checking.corner_cases import GAMES
from monte.checking.one_backend import BackendCheck, BackendTests, Error
from monte.exact import solve
from monte.stats.counts import FALSE_ALARM, Evidence
from monte.system import isolation
from monte.system.arguments import whole_number
from monte.system.errors import ContenderError

MAX_CHECK_GAMES = 10**11


def check(
    backends: Sequence[Backend],
    games: int | None,
    seed: int,
    progress: isolation.Progress,
) -> list[BackendCheck]:
    """Test each backend. Without `games`, each plays as many as fit a fixed time."""
    if games is not None:
        whole_number("games", games, 1, MAX_CHECK_GAMES)
    by_name = {name_of(backend): backend for backend in backends}
    odds = {title: solve(game) for title, game in GAMES.items()}
    checks: list[BackendCheck] = []

    def report_progress(share_of_this_backend: float) -> None:
        progress((len(checks) + share_of_this_backend) / len(by_name))

    for name, backend in by_name.items():
        result = BackendCheck(name, false_alarm=FALSE_ALARM / len(by_name))
        tests = BackendTests(backend, games, seed, odds, result)
        try:  # in a worker, so that a crash or a hang is only its own failure
            result = isolation.call(tests.run_all, report_progress)
        except ContenderError as error:
            result.errors.append(Error(error.kind, error.cause))
        checks.append(result)
    compare_pairs([result for result in checks if not result.faults])
    return checks


def compare_pairs(checks: list[BackendCheck]) -> None:
    """Test each pair of backends, and note a difference against the worse fit.

    Two backends can each pass alone, yet be off in opposite directions.
    """
    for title in GAMES:
        _compare_on(title, checks)


def _compare_on(title: str, checks: list[BackendCheck]) -> None:
    """Compare each two backends' `run()` on one game, with Bonferroni's correction."""
    odds = solve(GAMES[title])
    comparisons = len(GAMES) * (len(checks) - 1)  # for each backend

    def p_value_of_fit(check: BackendCheck) -> float:
        return significance.against_odds(check.tallies[title, "run"], odds).p_value

    worst_fit_first = sorted(checks, key=p_value_of_fit)
    for further, nearer in combinations(worst_fit_first, 2):
        ours = further.tallies[title, "run"]
        theirs = nearer.tallies[title, "run"]
        p_value = comparisons * significance.difference(ours, theirs, odds)
        detail = (
            f"outcomes differ from {nearer.name}'s, which are nearer the odds "
            f"(wins: {ours.win_rate:.3%} against {theirs.win_rate:.3%})"
        )
        further.note(f"{title}, run()", [Evidence(p_value, detail)])
