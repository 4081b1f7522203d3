"""What `monte check` prints."""

import re
import textwrap
from collections import defaultdict

from monte.checking.corner_cases import GAMES, METHODS
from monte.checking.one_backend import BackendCheck, Error
from monte.display.content import Block, Cell, Marked, Section, Table, Tone
from monte.display.numbers import count_in_words, number, percent
from monte.display.terminal import WIDTH
from monte.display.text import few, listed, printable
from monte.exact import solve
from monte.schema import Document
from monte.stats.counts import FALSE_ALARM, POWER

FAULTS_SHOWN = 3  # errors, and as many disagreements
FAILURES = {
    "wrong": "disagrees",
    "raised": "raised",
    "crashed": "crashed",
    "hung": "hung",
}
ABOUT_LARGE_RANKS = (
    "Hint: ranks can be negative, or as large as 10**30. monte.small_ranks(game) "
    "returns both decks renumbered from 0, so that each rank fits a uint8."
)

_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*m")  # Numba puts these in its errors


def as_data(checks: list[BackendCheck], seed: int, skipped: dict[str, str]) -> Document:
    return {
        "seed": seed,
        "false_alarm_rate": FALSE_ALARM,
        "exact_win_rate": float(solve(GAMES["puzzle"]).win),
        "skipped": skipped,
        "backends": [_backend_as_data(check) for check in checks],
    }


def _backend_as_data(check: BackendCheck) -> Document:
    return {
        "name": check.name,
        "agrees": not check.faults,
        "failure": check.kinds[0] if check.faults else None,
        "p_value": check.p_value,
        "games": {method: check.games(method) for method in METHODS},
        "win_rate": {method: check.win_rate(method) for method in METHODS},
        "std_error": {method: check.std_error(method) for method in METHODS},
        "smallest_bias": {method: check.smallest_bias(method) for method in METHODS},
        "faults": check.faults,
    }


def sections(checks: list[BackendCheck], seed: int, repeats: bool) -> list[Section]:
    exact = solve(GAMES["puzzle"]).win
    blocks: list[Block] = [
        f"The exact win rate on the puzzle, red against blue, is {exact}, or "
        f"{percent(exact, 3)}."
    ]
    if tables := [table for method in METHODS if (table := _table(checks, method))]:
        blocks += tables
        blocks.append(
            "run() plays a batch of games, and play() plays one. The detectable bias "
            "is the smallest error in the win rate that this check would catch, with "
            f"{POWER:.0%} power. pp means percentage points."
        )
    how_to_repeat = f"Seed {seed}."
    if not repeats:
        how_to_repeat += " With --games and --seed, a check repeats exactly."
    return [
        Section("", [*blocks, how_to_repeat]),
        *(_what_is_wrong(check) for check in checks if check.faults),
        Section("", [f"{_outcome(checks)}. {_what_was_tested(checks)}"]),
    ]


def _table(checks: list[BackendCheck], method: str) -> Table:
    """Those that played the puzzle to the end by this method."""
    lines: list[dict[str, Cell]] = []
    for check in checks:
        if tally := check.tallies.get(("puzzle", method)):
            tone = Tone.BAD if check.faults else Tone.GOOD
            lines.append(
                {
                    f"backend, by {method}()": check.name,
                    "games": f"{tally.games:,}",
                    "win rate": f"{tally.win_rate:.3%}",
                    "std. error": _in_points(check.std_error(method)),
                    "detectable bias": _in_points(check.smallest_bias(method)),
                    "verdict": Marked("FAILS" if check.faults else "agrees", tone),
                }
            )
    return Table.of_rows(lines)


def _in_points(share: float | None) -> str:
    return f"{number(100 * share, 2)} pp" if share else ""


def _what_is_wrong(check: BackendCheck) -> Section:
    by_cause = defaultdict(list)
    for error in check.errors:
        by_cause[error.cause].append(error)
    errors = [_error(alike) for alike in by_cause.values()]
    disagreements = [_indented(detail, "- ") for detail in check.disagreements]

    lines = _first_few(errors)
    if check.trips_on_large_ranks:
        lines += _indented(ABOUT_LARGE_RANKS, "  ")
    lines += _first_few(disagreements)
    return Section(f"What is wrong with {check.name}", lines)


def _first_few(faults: list[list[str]]) -> list[str]:
    lines = [line for fault in faults[:FAULTS_SHOWN] for line in fault]
    if left_out := faults[FAULTS_SHOWN:]:
        lines.append(f"- and {len(left_out)} more (see --json)")
    return lines


def _error(alike: list[Error]) -> list[str]:
    """Where it happened, and then the message with its own line breaks."""
    cause = alike[0].cause
    if not alike[0].title:  # it ended the whole process
        return _indented(cause, "- ")
    titles = dict.fromkeys(error.title for error in alike)
    methods = dict.fromkeys(f"{error.method}()" for error in alike)
    lines = _indented(f"{few(titles, 3, '; ')}, {listed(methods)}:", "- ")
    for line in _COLOUR_CODE.sub("", cause).split("\n"):
        lines += _indented(line, "    ")
    return lines


def _indented(line: str, indent: str) -> list[str]:
    """Wrapped here, since the terminal would set a long line apart as a paragraph."""
    return textwrap.wrap(
        printable(line.expandtabs(4)),
        WIDTH,
        initial_indent=indent,
        subsequent_indent=" " * len(indent),
    )


def _outcome(checks: list[BackendCheck]) -> str:
    failures = [
        f"{check.name} {listed(FAILURES[kind] for kind in check.kinds)}"
        for check in checks
        if check.faults
    ]
    if failures:
        return f"Failed: {'; '.join(failures)}"
    if len(checks) > 1:
        return "All agree with the exact odds and with each other"
    return "All agree with the exact odds"


def _what_was_tested(checks: list[BackendCheck]) -> str:
    games = sum(check.games(method) for check in checks for method in METHODS)
    return (
        f"The check tests wins and losses on every turn of {len(GAMES)} kinds of game, "
        f"here {count_in_words(games)} games in all. Correct backends fail it at most "
        f"{FALSE_ALARM:.1%} of the time."
    )
