"""Timing two sides in pairs of fresh workers.

A pair is one observation, since a process can be unlucky for its whole life.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack

from monte.measure.suite_worker import SuiteWorker
from monte.measure.turns import Attempt, TurnTaking, shuffled
from monte.measure.worker.messages import Profile, RunTest
from monte.projects import origins
from monte.projects.origins import Imports
from monte.projects.sides import Side
from monte.schema import Document
from monte.system.isolation import Progress
from monte.versus.ledger import Ledger
from monte.versus.preparing import Versions

# For a test: its share of the time that plain pytest would give it. 0 leaves it out.
Shares = Callable[[str], float]
Workers = dict[Side, SuiteWorker]
Attempts = dict[Side, Attempt]


class Pairing:
    def __init__(self, versions: Versions, ledger: Ledger) -> None:
        self._versions = versions
        self._ledger = ledger
        self._turn_taking: dict[str, TurnTaking] = defaultdict(TurnTaking)
        self._imports: dict[Side, Imports] = {}
        self._planned_seconds: dict[str, float] = {}

    @property
    def planned_seconds(self) -> float:
        """What plain pytest would take on both sides, for the tests seen so far."""
        return sum(self._planned_seconds.values())

    def time_pair(self, shares: Shares, progress: Progress) -> list[Document]:
        """The two reports of one more pair."""
        for test, attempts in self._run(shares, progress, profiled=False):
            self._ledger.enter(test, attempts)
            terms = [attempt.ready for attempt in attempts.values() if attempt.ready]
            self._planned_seconds[test] = sum(each.planned_seconds for each in terms)
        return [self._ledger.close_run(imports) for imports in self._imports.values()]

    def profile(self, shares: Shares, progress: Progress) -> dict[str, list[Profile]]:
        """For each test that both sides could profile, before and after."""
        found = {}
        for test, attempts in self._run(shares, progress, profiled=True):
            endings = [attempt.ended for attempt in attempts.values() if attempt.ended]
            profiles = [ended.profile for ended in endings if ended.profile]
            if len(profiles) == len(self._versions.sides):
                found[test] = profiles
        return found

    def origins_in_words(self) -> list[str]:
        before, after = self._imports.values()
        return [origins.in_words(before, after), origins.in_words(after, before)]

    def _run(
        self, shares: Shares, progress: Progress, profiled: bool
    ) -> Iterator[tuple[str, Attempts]]:
        """If a test takes its worker down, a new pair goes on from the next."""
        done: set[str] = set()
        crashed = True
        while crashed:
            crashed = False
            with ExitStack() as stack:
                workers = self._start_workers(stack)
                tests = self._to_run(workers, shares, done)
                queues = {
                    side: self._own_part(tests, side, worker)
                    for side, worker in workers.items()
                }
                total = len(done) + len(tests)
                for test in tests:
                    progress(len(done) / total)
                    requests = _requests_for(test, queues, profiled)
                    attempts = {side: Attempt(workers[side]) for side in requests}
                    self._turn_taking[test].run(
                        {attempts[side]: requests[side] for side in requests},
                        shares(test),
                    )
                    done.add(test)
                    yield test, attempts
                    if crashed := any(attempt.crash for attempt in attempts.values()):
                        break
                else:
                    self._check_imports(workers)  # a test may import more

    def _start_workers(self, stack: ExitStack) -> Workers:
        sides = self._versions.sides
        suite = self._versions.suite
        started = {
            side: SuiteWorker(stack, suite.launch_on(side)) for side in shuffled(sides)
        }
        workers = {side: started[side] for side in sides}
        for side, worker in workers.items():
            # A file that was written for the other side need not load on this one.
            worker.require_tests(may_fail=self._versions.settlement.lent)
            self._ledger.enter_collection(side, worker.collected)
        if not self._imports:  # so that no time is spent on the wrong code
            self._check_imports(workers)
        return workers

    def _to_run(self, workers: Workers, shares: Shares, done: set[str]) -> list[str]:
        """Those of either side, in one order for both."""
        every = (test for worker in workers.values() for test in worker.collected.tests)
        return [
            test for test in dict.fromkeys(every) if shares(test) and test not in done
        ]

    def _own_part(self, tests: list[str], side: Side, worker: SuiteWorker) -> list[str]:
        own = set(worker.collected.tests)
        return [
            test for test in tests if test in own and self._ledger.may_time(side, test)
        ]

    def _check_imports(self, workers: Workers) -> None:
        checked = dict(self._imports)
        for side, worker in workers.items():
            modules = {module.name: module for module in worker.imported_modules()}
            if side in checked:
                modules = checked[side].modules | modules
            self._imports[side] = Imports(side, modules)
        if self._imports == checked:
            return
        before, after = self._imports.values()
        origins.require_own_code(before, after, self._versions.changed_packages)
        origins.require_own_code(after, before, self._versions.changed_packages)


def _requests_for(
    test: str, queues: dict[Side, list[str]], profiled: bool
) -> dict[Side, RunTest]:
    """One for each side that has the test next in its queue, from which it is taken."""
    requests = {}
    for side, queue in queues.items():
        if queue and queue[0] == test:
            del queue[0]
            following = queue[0] if queue else None
            folders = list(map(str, side.code_folders)) if profiled else []
            requests[side] = RunTest(test, following, folders)
    return requests
