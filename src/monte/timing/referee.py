"""No timing is kept for a wrong answer: backends are tested before, and so is what was timed."""

import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NoReturn

import pytest

from monte.agreement import METHODS, affordable, sample
from monte.backends import BackendError, Simulator, blame, load_backend, why_unavailable
from monte.exact import solve
from monte.game import Game
from monte.significance import against_odds
from monte.tally import Tally
from monte.text import printable
from monte.timing.workloads import WORKLOADS

FALSE_ALARM = 1e-7  # for each test; `monte bench` makes about a thousand

Factory = Callable[[Game, int], Simulator]


class Referee:
    """One for each pytest session. `rows` is pytest-benchmark's own list of results."""

    def __init__(self, rows: list[Any], seconds: float) -> None:
        self.rows = rows
        self.seconds = seconds
        self.tested: dict[str, dict[tuple[str, str], int]] = {}  # games, by workload and method
        self.failed: dict[str, str] = {}
        self.skipped: dict[str, str] = {}

    def admit(self, name: str, workload: str, factory: Factory | None = None) -> Simulator:
        """A warm simulator, once the backend has passed on every workload and by both methods."""
        if name in self.failed:
            pytest.fail(self.failed[name], pytrace=False)
        factory = factory or self._load(name)
        with self.watching(name):
            if name not in self.tested:
                self.tested[name] = {
                    (title, method): self._test(factory, title, method)
                    for title in WORKLOADS
                    for method in METHODS
                }
            simulator = factory(WORKLOADS[workload], secrets.randbits(64))
            sample(simulator, "run", 1)
        return simulator

    def skip(self, name: str, reason: str) -> NoReturn:
        self.skipped[name] = reason
        pytest.skip(reason)

    @contextmanager
    def watching(self, name: str) -> Iterator[None]:
        """If anything goes wrong, fail the test and strike out all of this backend's timings."""
        try:
            with blame(name):
                yield
        except BackendError as error:
            self.failed[name] = printable(str(error))
            self.rows[:] = [row for row in self.rows if name not in entrants(row.extra_info)]
            raise pytest.fail.Exception(self.failed[name], pytrace=False) from None

    def _load(self, name: str) -> Factory:
        if reason := why_unavailable(name):
            self.skip(name, reason)
        return load_backend(name)

    def _test(self, factory: Factory, workload: str, method: str) -> int:
        simulator = factory(WORKLOADS[workload], secrets.randbits(64))
        weight = (4 if workload == "puzzle" else 1) / (4 if method == "play" else 1)
        games = affordable(simulator, method, self.seconds * weight)
        require_right(sample(simulator, method, games), workload, f"{method}()")
        return games


def require_right(tally: Tally, workload: str, source: str) -> float:
    """The p-value of a tally against the exact odds, unless it shows the tally to be wrong."""
    found = against_odds(tally, solve(WORKLOADS[workload]))
    if found.p_value <= FALSE_ALARM:
        raise BackendError(f"wrong answer on {workload}, {source}: {found.detail}")
    return found.p_value


def entrants(extra_info: dict[str, Any]) -> set[str]:
    """The backends whose times are in a row."""
    return {side["backend"] for side in (extra_info, extra_info.get("rival")) if side}
