"""What `monte check` prints."""

from typing import Any

from monte.display.document import NOTHING, Section, Table
from monte.display.numbers import number
from monte.display.text import listed
from monte.puzzle.check import GAMES, METHODS, Verdict
from monte.stats.counts import FALSE_ALARM

FAULTS_SHOWN = 4
FAILURES = {"wrong": "DISAGREES", "raised": "RAISED", "crashed": "CRASHED", "hung": "HUNG"}


def as_data(verdicts: list[Verdict], seed: int, skipped: dict[str, str]) -> dict[str, Any]:
    results = [
        {
            "name": verdict.name,
            "agrees": not verdict.faults,
            "failure": verdict.kind if verdict.faults else None,
            "p_value": verdict.p_value,
            "games": {method: verdict.games(method) for method in METHODS},
            "smallest_bias": {method: verdict.smallest_bias(method) for method in METHODS},
            "faults": verdict.faults,
        }
        for verdict in verdicts
    ]
    return {"seed": seed, "false_alarm_rate": FALSE_ALARM, "skipped": skipped, "backends": results}


def sections(verdicts: list[Verdict], seed: int, repeats: bool) -> list[Section]:
    def line(verdict: Verdict) -> list[str]:
        cells = [verdict.name, FAILURES[verdict.kind] if verdict.faults else "agrees"]
        for method in METHODS:
            bias = verdict.smallest_bias(method)
            cells += [f"{verdict.games(method):,}", number(100 * bias, 2) if bias else NOTHING]
        return cells

    headers = ["backend", "verdict", "by run()", "detectable", "by play()", "detectable"]
    notes = [
        f"The counts are games, of {len(GAMES)} kinds from one card to 120, played through each of "
        "a backend's two methods. Beside each is the smallest error in the puzzle's win rate, in "
        "percentage points, that would be caught nine times in ten.",
        f"Seed {seed}." + ("" if repeats else " With --games and --seed, a check repeats exactly."),
    ]
    found = [Section("", [Table(headers, list(map(line, verdicts)), 2), *notes])]
    wrong = [verdict for verdict in verdicts if verdict.faults]
    for verdict in wrong:
        faults, more = verdict.faults[:FAULTS_SHOWN], len(verdict.faults) - FAULTS_SHOWN
        faults += [f"and {more} more (see --json)"] * (more > 0)
        found.append(Section(f"What is off in {verdict.name}", [f"- {x}" for x in faults]))
    outcome = "All agree with the exact odds" + " and with each other" * (len(verdicts) > 1)
    if wrong:
        outcome = "Failed: " + listed([f"{x.name} {FAILURES[x.kind].lower()}" for x in wrong])
    alarm = f"Correct backends fail this check at most {FALSE_ALARM:.1%} of the time."
    return [*found, Section("", [f"{outcome}. {alarm}"])]
