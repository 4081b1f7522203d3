"""The answer of `monte versus`, in a maintainer's words."""

from monte.display.content import Answer, Section, Tone
from monte.display.text import counted, few, listed
from monte.pages.parts import background, evidence, machines, notes
from monte.pages.parts import changes as change_lines
from monte.pages.parts import gate as gate_words
from monte.pages.parts.wording import in_a_sentence, label, percent, row_names
from monte.reports.analyse import changes
from monte.reports.analyse.changes import Change
from monte.reports.analyse.comparison import Comparison
from monte.reports.analyse.gate import Gate
from monte.reports.model import Report
from monte.stats.significance import Direction, direction
from monte.versus.pages import causes

MOST_SAID = 3  # losses, and as many gains


def answer(comparison: Comparison, gate: Gate | None) -> Answer:
    reports = comparison.reports
    compared = changes.shared(comparison, 1)
    lines = change_lines.lines_of(comparison, compared, gate)
    title = f"Change in time from {label(reports[0])} to {label(reports[1])}"
    chart = change_lines.chart(title, lines, comparison.limit)

    tone, verdict = _verdict(comparison, compared)
    each_change = _each_change(comparison, compared)
    if gate:
        tone = gate_words.TONES[gate.status]
        said = [gate_words.verdict(gate), *each_change, *gate_words.reasons(gate)]
    elif failures := notes.failures(reports):
        tone = Tone.BAD
        said = [*failures, verdict, *each_change]
    elif sum(map(len, _clear(compared).values())) == 1:  # that one is the verdict
        said = each_change
    else:
        said = [verdict, *each_change]

    lacking = background.not_compared_in_brief(comparison)
    games = background.kinds_of_work(comparison.baseline)
    return Answer(
        title="Did the change make it slower?",
        tone=tone,
        sentences=said + _what_was_compared(comparison),
        warnings=notes.warnings_about(comparison),
        brief=[Section(title, [change_lines.table(lines), *lacking])] if lines else [],
        lead=[Section("", [games], chart), *causes.sections(comparison)],
        parts={
            "Every change, with its times": [
                Section(title, [change_lines.table(lines, with_times=True)])
            ],
            evidence.TITLE: evidence.of_several(reports),
            "What is missing": [
                Section("What is missing", background.not_compared(comparison))
            ],
            "What was measured, and where": [
                background.what_was_measured(reports),
                machines.of_several(reports),
            ],
        },
        key=notes.brackets(reports),
        verdict_first=True,
        least_rows=2 * MOST_SAID,
    )


def _clear(compared: list[Change]) -> dict[str, list[Change]]:
    """The significant changes, by their direction."""
    return {"slower": changes.losses(compared), "faster": changes.gains(compared)}


def _verdict(comparison: Comparison, compared: list[Change]) -> tuple[Tone, str]:
    """Where there is no gate to give one."""
    if not compared:
        return Tone.UNSURE, "No benchmark was timed on both sides."
    if not any(change.ratio.has_interval for change in compared):
        return (
            Tone.UNSURE,
            "One run cannot tell what your change does. Give --runs 2 or more.",
        )
    tests = counted(len(compared), "benchmark")
    clear = _clear(compared)
    if counts := [f"{len(found):,} {word}" for word, found in clear.items() if found]:
        tone = Tone.BAD if clear["slower"] else Tone.GOOD
        return tone, f"Of {tests}, your change makes {listed(counts)}."
    if comparison.reports[1].header.suite_changes:
        return (
            Tone.UNSURE,
            f"Each side takes about as long on its own suite, in {tests}.",
        )
    return Tone.PLAIN, f"Your change makes no significant difference, in {tests}."


def _each_change(comparison: Comparison, compared: list[Change]) -> list[str]:
    said = []
    for word, found in _clear(compared).items():
        for change in found[:MOST_SAID]:
            said += _one_change(comparison, change, word)
        if len(found) > MOST_SAID:
            others = counted(len(found) - MOST_SAID, "other benchmark")
            said.append(f"It also makes {others} {word}.")
    return said


def _one_change(comparison: Comparison, change: Change, word: str) -> list[str]:
    test = row_names(comparison)[change.match.name]
    said = [f"Your change makes {test} {word}: {in_a_sentence(change)}."]
    if typical := change.match.typical_ratios.get(change.index):
        said.append(f"The typical call changes by {percent(typical)}.")
        if direction(typical) is Direction.UNCLEAR:
            said.append("So the cost comes only now and then.")
    if slowdown := comparison.slowdown_in(change.match):
        said.append(causes.sentence(slowdown))
    return said


def _what_was_compared(comparison: Comparison) -> list[str]:
    before = comparison.baseline
    after = comparison.reports[-1]
    said = [f"Before: {_side(before)}. After: {_side(after)}."]
    if skipped := before.header.skipped | after.header.skipped:
        said.append(f"Skipped, and so not compared: {few(skipped)}.")
    files = after.header.suite_changes
    if files and after.header.suite_from:
        said.append(f"Each side kept its own {few(files)}, which may be the project's.")
    elif files:
        said.append(
            f"The suite changed too ({few(files)}), so the two sides may not do the "
            "same work. With --suite-from after, one suite times both."
        )
    if requirements := after.header.dependency_changes:
        said.append(
            f"The sides declare different dependencies ({few(requirements)}), but both "
            "ran with those that are installed."
        )
    return said + machines.what_differs(comparison.reports)


def _side(report: Report) -> str:
    if commit := report.facts.get("Commit"):
        return f"{label(report)}, at commit {commit}"
    return label(report)
