"""One benchmark row: pytest-benchmark's rounds, interleaved with the yardstick and any rival."""

import itertools
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from monte.agreement import sample
from monte.backends import Simulator, checked_tally
from monte.simulation import empty_tally
from monte.timing.referee import Referee, require_right
from monte.timing.workloads import WORKLOADS, fingerprint
from monte.timing.yardstick import yardstick


@dataclass(frozen=True)
class Entry:
    """Something to time. `call` plays `games` games and returns their tally."""

    backend: str
    call: Callable[[], object]
    games: int
    note: str = ""  # how it is run, where the name does not say
    plays: bool = True  # false for work that gives no tally


@dataclass
class Stopwatch:
    benchmark: Any
    referee: Referee
    quick: bool

    def time(
        self,
        entry: Entry,
        group: str,
        workload: str,
        method: str,
        blocks: int = 40,
        rounds_per_block: int = 1,
        rival: Entry | None = None,
        goal: float | None = None,
    ) -> None:
        """Time an entry, then test the very games that were timed."""
        results: list[object] = []
        rival_results: list[object] = []
        call, keep = entry.call, results.append
        series = {"yardstick": yardstick}
        self._describe(entry, group, workload, method)
        if rival:
            self.benchmark.extra_info["rival"] = _identity(rival) | {"goal": goal}
            series["rival"] = self._watched(rival, rival_results)
        with self.referee.watching(entry.backend):
            self._interleave(lambda: keep(call()), blocks, rounds_per_block, series)
        self._confirm(entry, results, workload, "run")
        if rival and rival.plays:
            with self.referee.watching(rival.backend):
                _test(rival, rival_results, workload)

    def time_play(self, backend: str, simulator: Simulator, rounds: int) -> None:
        """Time bare calls of `play`. A wrapper would cost as much, so later games are tested."""
        entry = Entry(backend, simulator.play, 1)
        self._describe(entry, "single-game", "puzzle", "play")
        with self.referee.watching(backend):
            self._interleave(simulator.play, rounds // 50, 50, {"yardstick": yardstick})
            later = sample(simulator, "play", rounds)
        self._confirm(Entry(backend, simulator.play, rounds), [later], "puzzle", "play")

    def _describe(self, entry: Entry, group: str, workload: str, method: str) -> None:
        self.benchmark.group = group
        self.benchmark.extra_info.update(
            _identity(entry),
            workload=workload,
            method=method,
            fingerprint=fingerprint(WORKLOADS[workload], method),
        )

    def _watched(self, rival: Entry, results: list[object]) -> Callable[[], Any]:
        def call() -> None:
            with self.referee.watching(rival.backend):
                results.append(rival.call())

        return call

    def _interleave(
        self,
        call: Callable[[], object],
        blocks: int,
        rounds_per_block: int,
        series: dict[str, Callable[[], Any]],
    ) -> None:
        if self.quick and blocks > 3:
            blocks = max(3, blocks // 3)
        times: dict[str, list[float]] = {name: [] for name in series}
        rounds = itertools.count()

        def before_round() -> None:
            if next(rounds) % rounds_per_block == 0:
                for name, work in series.items():
                    started = time.perf_counter()
                    work()
                    times[name].append(time.perf_counter() - started)

        total = blocks * rounds_per_block
        try:
            self.benchmark.pedantic(call, setup=before_round, rounds=total)
        except BaseException:  # Ctrl-C too: these rounds were never tested, so none is kept
            self.referee.rows[:] = [r for r in self.referee.rows if r is not self.benchmark.stats]
            raise
        self.benchmark.extra_info["runs"] = [{"run": 0, "rounds": total, **times}]

    def _confirm(self, entry: Entry, results: list[object], workload: str, method: str) -> None:
        with self.referee.watching(entry.backend):
            p_value = _test(entry, results, workload)
        self.benchmark.extra_info["verification"] = {
            "passed": True,
            "games_before": self.referee.tested[entry.backend][workload, method],
            "games_after": entry.games * len(results),
            "p_value": p_value,
        }


def _identity(entry: Entry) -> dict[str, Any]:
    return {"backend": entry.backend, "games": entry.games, "note": entry.note}


def _test(entry: Entry, results: list[object], workload: str) -> float:
    game = WORKLOADS[workload]
    tallies = (checked_tally(result, entry.games, game.turns) for result in results)
    return require_right(sum(tallies, empty_tally(game)), workload, "timed games")
