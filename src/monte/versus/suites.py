"""The suite that both sides run: anyone's, or the card game's throughput rows."""

import json
import os
import shutil
from collections import defaultdict
from dataclasses import dataclass, field, replace
from itertools import product
from typing import NamedTuple

from monte.backends import backend_names
from monte.checking.timed_games import GAMES, OddsVerifier, batch, fingerprint
from monte.measure.own_suite import SUITE
from monte.reports.card_game import CARD_GAME
from monte.schema import Document, RowInfo, Verification, Workload
from monte.tally import Tally
from monte.versus.projects.sides import Side
from monte.versus.suite_worker import Launch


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

    def verify(self, test: str, extra_info: Document) -> Verification:
        return Verification()


class CardSuite(PairedSuite):
    """Our own throughput tests, on both sides. The games are tested here."""

    def __init__(self, options: list[str]) -> None:
        self._rows = {}
        plans: dict[str, dict[str, object]] = defaultdict(dict)
        for workload, backend in product(GAMES, backend_names()):
            games = batch(backend, workload)
            plans[backend][workload] = {"games": games, "rules": vars(GAMES[workload])}
            self._rows[f"{backend}-{workload}"] = RowInfo(
                backend,
                games=games,
                workload=workload,
                method="run",
                fingerprint=fingerprint(workload, "run"),
            )
        super().__init__([], options, CARD_GAME, {"MONTE_PLANS": json.dumps(plans)})

    def launch_on(self, side: Side) -> Launch:
        # A copy, since the original may be in the source of one side.
        folder = side.scratch / "benchmarks"
        folder.mkdir(exist_ok=True)
        shutil.copy(SUITE / "any_release.py", folder / "conftest.py")
        file = shutil.copy(SUITE / "test_throughput.py", folder)
        by_itself = [
            f"--rootdir={side.scratch}",
            f"--confcutdir={folder}",
            "-c",
            os.devnull,
        ]
        return replace(
            super().launch_on(side),
            targets=[f"{file}::test_throughput"],
            options=by_itself + self.options,
        )

    def row_of(self, test: str, group: str | None = None) -> RowName:
        key = test.rpartition("[")[2].removesuffix("]")
        info = self._rows[key]
        return RowName(test, f"throughput-{info.workload}", info)

    def verify(self, test: str, extra_info: Document) -> Verification:
        info = self.row_of(test).info
        verifier = OddsVerifier(info.workload, info.games)
        for counts in extra_info["monte"]:  # where any_release.py leaves the tallies
            verifier.take(Tally(**counts))
        return verifier.verdict()
