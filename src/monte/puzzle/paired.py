"""The card game's throughput rows as a suite for `monte versus`. Their games are tested here."""

import json
import os
from dataclasses import replace
from itertools import product
from typing import Any

from monte.backends import backend_names
from monte.puzzle.workloads import GAMES, OddsJudge, batch, fingerprint
from monte.reports.card_game import CARD_GAME
from monte.schema import RowInfo, Verification
from monte.tally import Tally
from monte.timing.pairing import PairedSuite
from monte.timing.suite import SUITE


class CardSuite(PairedSuite):
    def __init__(self, arguments: list[str]) -> None:
        self.rows = {
            f"{name}-{work}": RowInfo(name, games=batch(name, work), workload=work, method="run")
            for work, name in product(GAMES, backend_names())
        }
        plans = {key: [x.backend, x.games, vars(GAMES[x.workload])] for key, x in self.rows.items()}
        # With one root, its tests have the same names on both sides, even if one side holds it.
        alone = [f"--rootdir={SUITE}", "--noconftest", "-c", os.devnull]
        arguments = [str(SUITE / "paired.py"), *alone, *arguments]
        super().__init__(arguments, CARD_GAME, {"MONTE_PAIRED_ROWS": json.dumps(plans)})

    def row(self, test: str, group: str | None) -> tuple[str, str, RowInfo]:
        key = test.rpartition("[")[2].removesuffix("]")
        name, info = f"benchmarks/test_throughput.py::test_throughput[{key}]", self.rows[key]
        info = replace(info, fingerprint=fingerprint(info.workload, info.method))
        return name, f"throughput-{info.workload}", info

    def verify(self, test: str, results: Any) -> Verification:
        info = self.row(test, None)[2]
        judge = OddsJudge(info.workload, info.games)
        for tally in results:
            judge.take(Tally(**tally))
        return judge.verdict()
