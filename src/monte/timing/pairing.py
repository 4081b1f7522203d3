"""Two versions timed in turns of about a millisecond, so that both meet the same noise.

A pair of processes is one observation, as a process can be unlucky for its whole life. Every order
is shuffled, starts and warm-ups too, since a fixed one biases the ratio.
"""

import json
import os
import queue
import random
import subprocess
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from monte.schema import Document, Failure, Header, Machine, RowInfo, Run, Verification, Workload
from monte.system.faults import Fault
from monte.system.fresh import Progress
from monte.system.watch import LOOK_EVERY, Watch
from monte.timing import machine
from monte.timing.sides import Modules, Side, require_own_code

TURN = 0.001  # seconds
SECONDS_A_TEST, SECONDS_A_PAIR = 0.4, 2.4
LEAST_TURNS = 5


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
        given = json.dumps([[*map(str, side.homes)], suite.arguments + options])
        settings = dict.fromkeys(("NUMBA_CACHE_DIR", "TMPDIR"), str(side.scratch))
        self.watch = Watch(
            stack,
            [side.python, Path(__file__).with_name("turns.py"), given],
            cwd=side.root,
            env={**os.environ, **settings, **suite.settings, "PYTHONDONTWRITEBYTECODE": "1"},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=stack.enter_context(self.log.open("wb")),
        )
        self.answers, lines = queue.SimpleQueue[bytes](), self.watch.process.stdout or ()
        threading.Thread(target=lambda: [*map(self.answers.put, lines)], daemon=True).start()
        self.tests: dict[str, str | None] = {}
        self.rows: list[Document] = []

    def ask(self, request: object) -> Document:
        with suppress(OSError):  # if it has died, the watch says how
            os.write(self.watch.process.stdin.fileno(), f"{json.dumps(request)}\n".encode())  # type: ignore[union-attr]
        return self.answer()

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
        facts = replace(
            self.header.machine, numpy=versions.get("numpy"), numba=versions.get("numba")
        )
        header = replace(self.header, machine=facts, version=versions.get("monte", ""))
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
    facts = Machine(usable_cores=machine.usable_cores())
    header = Header(
        quick=quick, workload=suite.workload, machine=facts, pairing=os.urandom(8).hex()
    )
    headers = [replace(header, label=x.label, failures={}, skipped={}) for x in sides]
    done = 0
    while done < runs:
        with suppress(_Lost), ExitStack() as stack:
            started = {i: Player(sides[i], headers[i], suite, stack) for i in _shuffled([0, 1])}
            players = [started[0], started[1]]
            for player in players:
                player.greet()
            _require_own_code(sides)
            tests = [*players[0].tests | players[1].tests]
            seconds = min(SECONDS_A_TEST, SECONDS_A_PAIR / len(tests)) / (3 if quick else 1)
            for index, test in enumerate(tests):
                progress(done + index / len(tests))
                _Match(suite, test, [*tests, None][index + 1]).play(players, seconds)
            for player in players:  # a test may import more
                player.imported(player.ask(None)["modules"])
            _require_own_code(sides)
            done += 1
            yield [player.document() for player in players]


def _require_own_code(sides: list[Side]) -> None:
    require_own_code(*sides)
    require_own_code(*sides[::-1])


def _shuffled(items: Any) -> list[Any]:
    return random.sample([*items], len(items))


@dataclass
class _Match:
    """One test, on the sides that have it."""

    suite: PairedSuite
    test: str
    following: str | None
    times: dict[Player, list[float]] = field(default_factory=dict)  # of those that are in its call

    @cached_property
    def name(self) -> str:
        """Under which a failure or a skip is recorded."""
        return self.suite.row(self.test, None)[2].backend

    def play(self, players: list[Player], seconds: float) -> None:
        cores: list[int] = []
        for player in _shuffled(players):
            if self.test in player.tests and self.name not in player.header.failures:
                self.times[player] = []
                ready = self._ask(player, [self.test, self.following])
                cores = ready.get("cores", cores)
                with self._blaming(player):
                    if ready.get("ready"):
                        self.suite.verify(self.test, ready["results"])
        self._turn(1)  # any compiling
        loops, began = 1, time.perf_counter()
        while self._turn(loops) and time.perf_counter() - began < 2 * TURN:
            loops, began = 2 * loops, time.perf_counter()
        core, end, turns = None, time.perf_counter() + seconds, 0
        while self.times and (turns < LEAST_TURNS or time.perf_counter() < end):
            answers, turns = self._turn(loops, core), turns + 1
            for player, answer in answers.items():
                self.times[player].append(answer["seconds"])
            # On one core, both have the same neighbour. Code that uses several is left free.
            if cores and core is None and all(x["alone"] for x in answers.values()):
                core, end, turns = random.choice(cores), time.perf_counter() + seconds, 0
                self.times = {player: [] for player in self.times}
        for player, times in [*self.times.items()]:
            results = self._ask(player, None).get("results")
            with self._blaming(player):
                if self.name not in player.header.failures:
                    player.rows.append(
                        self._row(player, times, self.suite.verify(self.test, results))
                    )

    def _turn(self, loops: int, core: int | None = None) -> dict[Player, Document]:
        answers = {x: self._ask(x, {"loops": loops, "core": core}) for x in _shuffled(self.times)}
        return {player: answer for player, answer in answers.items() if player in self.times}

    def _ask(self, player: Player, request: object) -> Document:
        with self._blaming(player):
            answer = player.ask(request)
            if not answer.keys() & {"ready", "seconds"}:  # the test has ended
                del self.times[player]
            if "failed" in answer:
                raise Fault(answer["failed"].partition("\n")[0], kind="raised")
            if "skipped" in answer:
                player.header.skipped[self.name] = machine.scrub(answer["skipped"])
        return answer

    @contextmanager
    def _blaming(self, player: Player) -> Iterator[None]:
        try:
            yield
        except Fault as fault:
            player.header.failures[self.name] = Failure(fault.kind, machine.scrub(fault.cause))
            if player in self.times:
                raise _Lost from None

    def _row(self, player: Player, times: list[float], verification: Verification) -> Document:
        fullname, group, info = self.suite.row(self.test, player.tests[self.test])
        info = replace(info, runs=[Run(0, len(times))], verification=verification)
        return {
            **{"group": group, "name": fullname.rpartition("::")[2], "fullname": fullname},
            **{"params": None, "param": None, "options": {}, "extra_info": asdict(info)},
            "stats": {"median": times[0], "data": times, "iterations": 1},
        }
