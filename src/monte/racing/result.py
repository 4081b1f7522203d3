"""What `monte.agree` and `monte.race` return."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from monte.display import html, terminal
from monte.display.content import Section
from monte.racing.outcome import Outcome
from monte.racing.pages import race, race_json
from monte.reports.write import encode, would_lose_timings
from monte.schema import Document
from monte.system import files
from monte.system.errors import UsageError


@dataclass(frozen=True, repr=False)
class Result:
    """It is true only if all the functions agree. Print it for the answer.

    Each property is a dict by the functions' names.
    """

    _outcome: Outcome

    @property
    def seed(self) -> int:
        return self._outcome.terms.seed

    def __bool__(self) -> bool:
        return all(self.agrees.values())

    @property
    def functions(self) -> dict[str, Document]:
        """Everything about each, under the keys that `monte race --json` has."""
        return {each["name"]: each for each in self.as_dict()["functions"]}

    @property
    def verdicts(self) -> dict[str, str]:
        return {check.name: check.verdict.value for check in self._outcome.checks}

    @property
    def agrees(self) -> dict[str, bool | None]:
        """None where the check cannot tell."""
        return {check.name: check.verdict.as_answer for check in self._outcome.checks}

    @property
    def faults(self) -> dict[str, list[str]]:
        """The reasons for which each disagrees or failed."""
        return self._of_each("faults")

    @property
    def means(self) -> dict[str, float]:
        """Of the first output, for those that have one."""
        return self._of_each("mean")

    @property
    def std_errors(self) -> dict[str, float]:
        return self._of_each("std_error")

    @property
    def times(self) -> dict[str, float]:
        """Mean seconds a trial, for those that were timed."""
        return self._of_each("time", "value")

    @property
    def time_intervals(self) -> dict[str, tuple[float, float] | None]:
        return self._of_each("time", "interval")

    @property
    def speedups(self) -> dict[str, float]:
        """Over the reference, for the others."""
        return self._of_each("speedup", "value")

    @property
    def speedup_intervals(self) -> dict[str, tuple[float, float] | None]:
        return self._of_each("speedup", "interval")

    @property
    def efficiencies(self) -> dict[str, float]:
        """How many times sooner than the reference each reaches the same error."""
        return self._of_each("efficiency", "value")

    def as_dict(self) -> Document:
        """What `monte race --json` prints."""
        return race_json.as_data(self._outcome)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a report for `monte compare`. Only another report is ever replaced."""
        files.check_report(Path(path))
        report = self._outcome.as_report()
        if would_lose_timings(report, Path(path)):
            raise UsageError(f"nothing was timed, and {path} holds timings")
        files.write_whole(Path(path), encode(report))

    def __repr__(self) -> str:
        return terminal.outline(race.answer(self._outcome)).text().strip("\n")

    def _repr_html_(self) -> str:
        answer = race.answer(self._outcome)
        warnings = terminal.warning_sections(answer.warnings)
        verdict = Section("The answer", answer.sentences)
        return html.fragment(
            [verdict, *warnings, *answer.sections, Section("", [answer.key])]
        )

    def _of_each(self, key: str, part: str = "") -> dict[str, Any]:
        values = {name: each[key] for name, each in self.functions.items()}
        known = {name: value for name, value in values.items() if value is not None}
        if part:
            return {name: value[part] for name, value in known.items()}
        return known
