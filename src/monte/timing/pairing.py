"""Two versions timed in turns of about a millisecond, so that both meet the same noise.

A pair of processes is one observation, as a process can be unlucky for its whole life. Every order
is shuffled, starts and warm-ups too, since a fixed one biases the ratio.
"""

import json
import os
import queue
import random
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, suppress
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from itertools import zip_longest
from pathlib import Path
from subprocess import PIPE
from typing import Any

from monte.schema import Document, Failure, Header, Machine, RowInfo, Run, Verification, Workload
from monte.system.faults import Fault
from monte.system.fresh import Progress
from monte.system.watch import LOOK_EVERY, Watch
from monte.timing import machine
from monte.timing.sides import Modules, Side, labels, require_own_code

TURN = 0.001  # seconds
SECONDS_A_TEST, SECONDS_A_PAIR = 0.4, 2.4
LEAST_TURNS = 3


@dataclass
class PairedSuite:
    """Anyone's suite. Its tests check their own answers."""

    arguments: list[str]
    workload: Workload = field(default_factory=lambda: Workload(noun="test", command="versus"))
    settings: dict[str, str] = field(default_factory=dict)

    def row(self, test: str, group: str | None) -> tuple[str, str | None, RowInfo]:
        return test, group, RowInfo(test)

    def verify(self, test: str, results: Any) -> Verification:
        return Verification()


class Player:
    """One side's process, which runs turns.py."""

    def __init__(self, side: Side, header: Header, suite: PairedSuite, stack: ExitStack) -> None:
        self.side, self.header, self.log = side, header, side.scratch / "log"
        self.arguments = suite.arguments
        options = [f"--rootdir={side.root}", f"-ocache_dir={side.scratch}", "--benchmark-enable"]
        options += [f"--benchmark-storage={side.scratch}", "--color=no", "-q"]
        given = json.dumps([[*map(str, side.homes)], options + suite.arguments])
        settings = dict.fromkeys(("NUMBA_CACHE_DIR", "TMPDIR"), str(side.scratch))
        settings |= {**suite.settings, "PYTHONDONTWRITEBYTECODE": "1"}
        command = [side.python, Path(__file__).with_name("turns.py"), given]
        how = {"stdin": PIPE, "stdout": PIPE, "stderr": stack.enter_context(self.log.open("wb"))}
        self.watch = Watch(stack, command, cwd=side.root, env=os.environ | settings, **how)
        self.answers, lines = queue.SimpleQueue[bytes](), self.watch.process.stdout or ()
        threading.Thread(target=lambda: [*map(self.answers.put, lines)], daemon=True).start()
        self.tests: dict[str, str | None] = {}
        self.rows: list[Document] = []

    def tell(self, request: object) -> None:
        with suppress(OSError):  # if it has died, the watch says how
            os.write(self.watch.process.stdin.fileno(), f"{json.dumps(request)}\n".encode())  # type: ignore[union-attr]

    def answer(self) -> Document:
        self.watch.heard()
        while True:
            with suppress(queue.Empty, ValueError):
                return dict(json.loads(self.answers.get(timeout=LOOK_EVERY)))
            if fault := self.watch.fault():
                raise fault

    def greet(self) -> None:
        try:
            hello = self.answer()
        except Fault as fault:
            last_words = self.log.read_text(errors="replace").strip().rpartition("\n")[2]
            hello = {"error": last_words or fault.cause}
        if not hello.get("tests"):
            why = hello.get("error") or "it has no test that uses the benchmark fixture"
            raise ValueError(f"{self.side.label} cannot run the suite: {why}")
        self.tests, self.python = hello["tests"], hello["python"]
        self.imported(hello["modules"])

    def imported(self, modules: Modules) -> None:
        """A suite that is named by its whole path is meant to be the same for both sides."""
        self.side.modules = {name: x for name, x in modules.items() if x[0] not in self.arguments}

    def document(self) -> Document:
        versions = {name: version for name, (_, version, _) in self.side.modules.items()}
        numpy, numba, ours = map(versions.get, ("numpy", "numba", "monte"))
        facts = replace(self.header.machine, numpy=numpy, numba=numba)
        header = replace(self.header, machine=facts, version=ours or "")
        info = machine.anonymous_info() | {"python_implementation": self.python[0]}
        info |= dict.fromkeys(("python_version", "python_implementation_version"), self.python[1])
        top = {"machine_info": info, "commit_info": {}, "datetime": time.strftime("%Y-%m-%dT%X")}
        return top | {"benchmarks": self.rows, "monte": header.saved()}


class _Lost(Exception):
    """A test took its process down, so the pair must start again without it."""


def in_pairs(
    sides: list[Side], suite: PairedSuite, runs: int, quick: bool, progress: Progress
) -> Iterator[list[Document]]:
    """Yield the two reports of each pair of processes."""
    facts, token, done = Machine(usable_cores=machine.usable_cores()), os.urandom(8).hex(), 0
    header = partial(Header, quick=quick, workload=suite.workload, machine=facts, pairing=token)
    headers = {side: header(label=x) for side, x in zip(sides, labels(sides), strict=True)}
    while done < runs:
        with suppress(_Lost), ExitStack() as stack:
            players = {side: Player(side, headers[side], suite, stack) for side in _shuffled(sides)}
            for side in sides:
                players[side].greet()
            require_own_code(sides)
            tests = [*players[sides[0]].tests | players[sides[1]].tests]
            seconds = min(SECONDS_A_TEST, SECONDS_A_PAIR / len(tests)) / (3 if quick else 1)
            for index, (test, following) in enumerate(zip_longest(tests, tests[1:])):
                progress(done + index / len(tests))
                match = _Match(suite, test, suite.row(test, None)[2].backend)
                match.play(players.values(), following, seconds)
            for player in players.values():  # a test may import more
                player.tell(None)
                player.imported(player.answer()["modules"])
            require_own_code(sides)
            done += 1
            yield [players[side].document() for side in sides]


def _shuffled(items: Any) -> list[Any]:
    return random.sample([*items], len(items))


@dataclass
class _Match:
    """One test, on the sides that have it."""

    suite: PairedSuite
    test: str
    name: str  # under which a failure or a skip is recorded
    times: dict[Player, list[float]] = field(default_factory=dict)  # of those that are in its call

    def play(self, players: Iterable[Player], following: str | None, seconds: float) -> None:
        fit = (x for x in players if self.test in x.tests and self.name not in x.header.failures)
        self.times = {player: [] for player in fit}
        self._ask(_shuffled(self.times), [self.test, following])
        self._ask(_shuffled(self.times), {"loops": 1, "core": None})  # any compiling
        loops, core, alone, end = 1, random.getrandbits(16), False, time.perf_counter() + seconds
        while any(len(x) < LEAST_TURNS or time.perf_counter() < end for x in self.times.values()):
            # On one core, both have the same neighbour. Code that uses several is left free.
            request, began = {"loops": loops, "core": core if alone else None}, time.perf_counter()
            answers = dict(x for one in _shuffled(self.times) for x in self._ask([one], request))
            alone = all(answer["ran"] for answer in answers.values())
            if time.perf_counter() - began < 2 * TURN:
                loops *= 2
                continue
            for player, answer in answers.items():  # without any time spent waiting for the core
                self.times[player].append(answer["seconds"] * (answer["ran"] if alone else 1))
        timed = self.times.copy()
        for player, answer in self._ask([*timed], None):
            player.rows.append(self._row(player, timed[player], answer["verification"]))

    def _ask(self, players: list[Player], request: object) -> list[tuple[Player, Document]]:
        """All at once. Returns the answers of those whose test has not failed or been skipped."""
        for player in players:
            player.tell(request)
        return [(player, answer) for player in players if (answer := self._hear(player))]

    def _hear(self, player: Player) -> Document | None:
        try:
            answer = player.answer()
            if not answer.keys() & {"ready", "seconds"}:  # the test has ended
                del self.times[player]
            if "failed" in answer:
                raise Fault(answer["failed"].partition("\n")[0], kind="raised")
            if "skipped" in answer:
                player.header.skipped[self.name] = machine.scrub(answer["skipped"])
            elif "results" in answer:
                return {"verification": self.suite.verify(self.test, answer["results"])}
            else:
                return answer
        except Fault as fault:
            player.header.failures[self.name] = Failure(fault.kind, machine.scrub(fault.cause))
            if player in self.times:
                raise _Lost from None
        return None

    def _row(self, player: Player, times: list[float], verification: Verification) -> Document:
        fullname, group, info = self.suite.row(self.test, player.tests[self.test])
        info = replace(info, runs=[Run(0, len(times))], verification=verification)
        return {
            **{"group": group, "name": fullname.rpartition("::")[2], "fullname": fullname},
            **{"params": None, "param": None, "options": {}, "extra_info": asdict(info)},
            "stats": {"median": times[0], "data": times, "iterations": 1},
        }
