"""pytest-benchmark's hooks, by which the file that it saves becomes a report of ours.

PYTEST_DONT_REWRITE, as a conftest.py imports this.
"""

from collections.abc import Callable
from dataclasses import dataclass, field

import pytest

from monte.measure import machine
from monte.measure.records import Record
from monte.schema import Document
from monte.system.privacy import public_document, public_sentence


@dataclass(eq=False)
class SavedJson:
    rows: list[Record]  # filled in once the sweeps are over
    document: Callable[[], Document]
    earlier_runs: list[Document] = field(default_factory=list)  # of --benchmark-compare

    def pytest_benchmark_generate_machine_info(self) -> Document:
        return machine.anonymous_info()

    def pytest_benchmark_generate_commit_info(self) -> Document:
        return machine.commit()

    def pytest_benchmark_compare_machine_info(
        self, compared_benchmark: Document
    ) -> None:
        self.earlier_runs.append(compared_benchmark)

    @pytest.hookimpl(tryfirst=True)
    def pytest_benchmark_generate_json(self, benchmarks: list[Record]) -> None:
        benchmarks[:] = self.rows

    def pytest_benchmark_update_json(self, output_json: Document) -> None:
        """Add our header, and take out anything private."""
        with_header = output_json | {"monte": self.document()["monte"]}
        output_json |= public_document(with_header)
        for row in output_json["benchmarks"]:
            for call in row.get("cprofile", ()):
                call["function_name"] = public_sentence(call["function_name"])
