"""What `monte check` prints."""

from monte.checking.backends.corner_cases import GAMES, METHODS
from monte.checking.backends.one_backend import BackendCheck
from monte.display.content import NOTHING, Section, Table
from monte.display.numbers import number
from monte.display.text import listed
from monte.schema import Document
from monte.stats.counts import FALSE_ALARM

FAULTS_SHOWN = 4
FAILURES = {
    "wrong": "disagrees",
    "raised": "raised",
    "crashed": "crashed",
    "hung": "hung",
}


def as_data(checks: list[BackendCheck], seed: int, skipped: dict[str, str]) -> Document:
    return {
        "seed": seed,
        "false_alarm_rate": FALSE_ALARM,
        "skipped": skipped,
        "backends": [_backend_as_data(check) for check in checks],
    }


def _backend_as_data(check: BackendCheck) -> Document:
    return {
        "name": check.name,
        "agrees": not check.faults,
        "failure": check.kind if check.faults else None,
        "p_value": check.p_value,
        "games": {method: check.games(method) for method in METHODS},
        "smallest_bias": {method: check.smallest_bias(method) for method in METHODS},
        "faults": check.faults,
    }


def sections(checks: list[BackendCheck], seed: int, repeats: bool) -> list[Section]:
    headers = [
        "backend",
        "verdict",
        "by run()",
        "detectable",
        "by play()",
        "detectable",
    ]
    table = Table(headers, [_line(check) for check in checks], text_columns=2)
    how_to_read = (
        f"Each backend played {len(GAMES)} kinds of game, with 1 to 120 cards a deck. "
        "The table counts its games: in batches by run(), and one at a time by play(). "
        '"Detectable" is the smallest error in the puzzle\'s win rate, in percentage '
        "points, that this check would catch nine times in ten."
    )
    how_to_repeat = f"Seed {seed}."
    if not repeats:
        how_to_repeat += " With --games and --seed, a check repeats exactly."
    false_alarms = (
        f"Correct backends fail this check at most {FALSE_ALARM:.1%} of the time."
    )
    sections = [Section("", [table, how_to_read, how_to_repeat])]
    for check in checks:
        if check.faults:
            sections.append(_what_is_off(check))
    answer = f"{_outcome(checks)}. {false_alarms}"
    sections.append(Section("", [answer]))
    return sections


def _line(check: BackendCheck) -> list[str]:
    verdict = "agrees"
    if check.faults:
        verdict = FAILURES[check.kind].upper()
    cells = [check.name, verdict]
    for method in METHODS:
        bias = check.smallest_bias(method)
        cells.append(f"{check.games(method):,}")
        if bias:
            cells.append(number(100 * bias, 2))
        else:
            cells.append(NOTHING)
    return cells


def _what_is_off(check: BackendCheck) -> Section:
    shown = check.faults[:FAULTS_SHOWN]
    lines = [f"- {fault}" for fault in shown]
    if len(check.faults) > FAULTS_SHOWN:
        left_out = len(check.faults) - FAULTS_SHOWN
        lines.append(f"- and {left_out} more (see --json)")
    return Section(f"What is off in {check.name}", lines)


def _outcome(checks: list[BackendCheck]) -> str:
    failures = [
        f"{check.name} {FAILURES[check.kind]}" for check in checks if check.faults
    ]
    if failures:
        return f"Failed: {listed(failures)}"
    if len(checks) > 1:
        return "All agree with the exact odds and with each other"
    return "All agree with the exact odds"
