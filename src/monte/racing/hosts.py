"""Where a function is timed: its own process, or ours if it cannot be sent to one."""

import io
from collections.abc import Callable
from contextlib import ExitStack, redirect_stdout
from functools import partial
from typing import cast

from monte.racing.functions.lineup import UserFunction
from monte.racing.functions.results_of_calls import ResultReader
from monte.racing.timer import Timer
from monte.system import heartbeat, isolation
from monte.system.errors import blaming
from monte.system.turn_messages import TakeTurn

_timers: dict[str, Timer] = {}  # in the process that runs them, by the function's name


class Host:
    """It takes turns as a worker of `monte versus` does."""

    def __init__(self, stack: ExitStack, function: UserFunction) -> None:
        self.n = 0  # of the calls in its next turns
        self._is_warm = False
        self._name = function.name
        self._step: Callable[[], object]
        self._job: isolation.Job[object] | None = None
        if function.load:
            self._job = isolation.Job(stack, quiet=True)
        stack.callback(_timers.pop, function.name, None)

    def begin(self, function: UserFunction, seed: int, reader: ResultReader) -> None:
        """`receive` waits for it to be ready."""
        if self._job:
            function = function.for_a_worker()
        self._start(partial(_begin, function, seed, reader))

    def use_size(self, n: int) -> None:
        """The next turn starts with an untimed call, and times the next at once."""
        self.n = n
        self._is_warm = False

    def send(self, message: object) -> None:
        turn = cast(TakeTurn, message)
        self._start(partial(_take_turn, self._name, self.n, turn, self._is_warm))
        self._is_warm = True

    def receive(self) -> object:
        if self._job:
            return self._job.wait()
        with blaming(self._name), redirect_stdout(io.StringIO()):
            return self._step()

    def means(self) -> dict[str, list[float]]:
        """Of the turns since this was last asked."""
        self._start(partial(_hand_over_means, self._name))
        return cast(dict[str, list[float]], self.receive())

    def _start(self, step: Callable[[], object]) -> None:
        self._step = step
        if self._job:
            self._job.start(step)


def _begin(function: UserFunction, seed: int, reader: ResultReader) -> None:
    heartbeat.beat(function.name)
    _timers[function.name] = Timer(function, seed, reader)
    _timers[function.name].prepare()


def _take_turn(name: str, n: int, turn: TakeTurn, is_warm: bool) -> object:
    if not is_warm:
        _timers[name].warm_up(n)
    return _timers[name].take_turn(n, turn)


def _hand_over_means(name: str) -> dict[str, list[float]]:
    return _timers[name].hand_over_means()
