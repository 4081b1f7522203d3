"""An untimed look at each side's suite: which tests it has, and what they read."""

import json
from collections import defaultdict
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from monte.system.errors import ContenderError
from monte.versus.projects.links import destination_of
from monte.versus.projects.sides import Side
from monte.versus.suite_worker import Launch, SuiteError, SuiteWorker
from monte.versus.suites import PairedSuite
from monte.versus.worker.messages import Collected, FinishTest, Ready, RunSession
from monte.versus.worker.reads import WATCHED


class Survey(NamedTuple):
    collections: dict[Side, Collected]  # for the sides on which pytest starts at all
    readers: dict[Path, set[Path]]  # for each watched file, the code that opened it


def survey(sides: list[Side], suite: PairedSuite, watched: list[Path]) -> Survey:
    """Paths are relative to the project. What goes wrong is left for the timing."""
    found = Survey({}, defaultdict(set))
    for side in sides:  # one at a time, as the two may need the same resource
        launch = _launch_on(side, suite, watched)
        if not launch.targets:
            continue
        with ExitStack() as stack:
            worker = SuiteWorker(stack, launch)
            with suppress(SuiteError, ContenderError):
                found.collections[side] = worker.collected
                _run_each_once(worker, worker.collected.tests if watched else [])
                for file, readers in worker.end_session().readers.items():
                    by = {side.in_project(reader) for reader in readers}
                    found.readers[side.in_project(file)] |= by
    return found


def _launch_on(side: Side, suite: PairedSuite, watched: list[Path]) -> Launch:
    listing = side.scratch / "watched.json"
    files = [str(destination_of(side.project / path)) for path in watched]
    listing.write_text(json.dumps(files))
    present = [
        target
        for target, path in zip(suite.targets, suite.paths, strict=True)
        if (side.working_folder / path).exists()
    ]
    launch = suite.launch_on(side)
    variables = launch.variables | {
        WATCHED: str(listing),
        # Bytecode is dated to the second, and so could outlive a file that we lend.
        "PYTHONDONTWRITEBYTECODE": "1",
    }
    return replace(launch, targets=present, variables=variables)


def _run_each_once(worker: SuiteWorker, tests: list[str]) -> None:
    worker.send(RunSession(tests, in_turns=True))
    for _ in tests:
        if isinstance(worker.receive(), Ready):
            worker.send(FinishTest())
            worker.receive()
