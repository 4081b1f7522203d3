"""The suite that both sides run: anyone's, or the card game's throughput rows."""

import json
import os
import shutil
from dataclasses import dataclass, field, replace
from itertools import product
from typing import Any, NamedTuple

from monte.backends import backend_names
from monte.measure.suite_worker import Launch
from monte.projects.sides import Side
from monte.puzzle.workloads import GAMES, OddsVerifier, batch, fingerprint
from monte.reports.card_game import CARD_GAME
from monte.schema import RowInfo, Verification, Workload
from monte.tally import Tally
from monte.timing.suite import SUITE

Results = Any  # the JSON that a test left for us


class RowName(NamedTuple):
    fullname: str
    group: str | None
    info: RowInfo


@dataclass
class PairedSuite:
    """Anyone's. Its tests check their own answers."""

    targets: list[str]  # as pytest takes them: each a path, perhaps with ::test
    options: list[str]
    workload: Workload = field(
        default_factory=lambda: Workload(noun="test", command="versus")
    )
    variables: dict[str, str] = field(default_factory=dict)

    @property
    def paths(self) -> list[str]:
        return [target.partition("::")[0] for target in self.targets]

    def launch_on(self, side: Side) -> Launch:
        return Launch(
            label=side.label,
            python=side.environment.python,
            folder=side.working_folder,
            scratch=side.scratch,
            variables=side.variables_for_tests() | self.variables,
            targets=self.targets,
            options=[f"--rootdir={side.project}", *self.options],
        )

    def row_of(self, test: str, group: str | None = None) -> RowName:
        return RowName(test, group, RowInfo(test))

    def verify(self, test: str, results: Results) -> Verification:
        return Verification()


class CardSuite(PairedSuite):
    """benchmarks/paired.py. The games that it played are tested here."""

    def __init__(self, options: list[str]) -> None:
        self._rows = {}
        plans = {}
        for workload, backend in product(GAMES, backend_names()):
            key = f"{backend}-{workload}"
            games = batch(backend, workload)
            plans[key] = [backend, games, vars(GAMES[workload])]
            self._rows[key] = RowInfo(
                backend,
                games=games,
                workload=workload,
                method="run",
                fingerprint=fingerprint(workload, "run"),
            )
        variables = {"MONTE_PAIRED_ROWS": json.dumps(plans)}
        super().__init__([], options, CARD_GAME, variables)

    def launch_on(self, side: Side) -> Launch:
        # A copy, since the original may be in the source of one side.
        file = shutil.copy(SUITE / "paired.py", side.scratch)
        by_itself = [f"--rootdir={side.scratch}", "--noconftest", "-c", os.devnull]
        launch = super().launch_on(side)
        return replace(launch, targets=[str(file)], options=by_itself + self.options)

    def row_of(self, test: str, group: str | None = None) -> RowName:
        key = test.rpartition("[")[2].removesuffix("]")
        info = self._rows[key]
        fullname = f"benchmarks/test_throughput.py::test_throughput[{key}]"
        return RowName(fullname, f"throughput-{info.workload}", info)

    def verify(self, test: str, results: Results) -> Verification:
        info = self.row_of(test).info
        verifier = OddsVerifier(info.workload, info.games)
        for counts in results:
            verifier.take(Tally(**counts))
        return verifier.verdict()
