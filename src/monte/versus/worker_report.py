"""One run's report, when a project's own Python did the timing."""

from collections.abc import Iterable

from monte.measure import machine
from monte.measure.run_report import run_document
from monte.schema import Document, Header, Machine
from monte.versus.worker.messages import Collected, Module


def worker_document(
    header: Header, rows: list[Document], collected: Collected, commit_info: Document
) -> Document:
    """A run's report, with a worker's Python and pytest-benchmark in place of ours."""
    machine_info = machine.anonymous_info() | collected.python
    document = run_document(header, rows, machine_info, commit_info)
    return document | {"version": collected.benchmark_version}


def machine_of(modules: Iterable[Module]) -> Machine:
    """This machine, with the NumPy and Numba versions that a worker has imported."""
    versions = {module.name: module.version for module in modules}
    return Machine(
        usable_cores=machine.usable_cores(),
        numpy=versions.get("numpy"),
        numba=versions.get("numba"),
    )
