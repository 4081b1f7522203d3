"""Timing two sides in pairs of fresh workers.

A pair is one observation, since a process can be unlucky for its whole life. Each
worker is a whole pytest session, which runs every test once and in order.
"""

import os
import random
from collections import defaultdict
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, replace

from monte.schema import Document
from monte.system.errors import UsageError
from monte.system.isolation import Progress, ignore_progress
from monte.system.turns import shuffled
from monte.versus.ledger import Ledger
from monte.versus.preparing import Versions
from monte.versus.projects import origins
from monte.versus.projects.origins import Imports
from monte.versus.projects.sides import Side
from monte.versus.suite_worker import SuiteError, SuiteWorker
from monte.versus.turns import Attempt, TurnTaking
from monte.versus.worker.messages import Module, Profile, RunSession

# For a test: its share of the time that plain pytest would give it. With 0, it has as
# few rounds as it allows, and they are not kept.
Shares = Callable[[str], float]
Workers = dict[Side, SuiteWorker]
Attempts = dict[Side, Attempt]

SIDES_CONFLICT = (
    "The two sides run at once, so they cannot share a resource such as a test "
    "database or a port. Give each process its own. If they share none, the suite "
    "fails only some of the time"
)


@dataclass(frozen=True)
class Plan:
    """What the workers of one pair are to do."""

    shares: Shares
    hash_seed: str  # which can change a time severalfold, so both have the same one
    is_profiled: bool = False


class Pairing:
    def __init__(self, versions: Versions, ledger: Ledger) -> None:
        self._versions = versions
        self._sides = versions.sides
        self._ledger = ledger
        self._turn_taking: dict[str, TurnTaking] = defaultdict(TurnTaking)
        self._imports = {side: Imports(side, {}) for side in versions.sides}
        self._planned_seconds: dict[str, float] = {}
        # For each side, the tests that are known to fail there, and those of them that
        # bring the process down, and so cannot be run again.
        self._failing: dict[Side, set[str]] = defaultdict(set)
        self._crashing: dict[Side, set[str]] = defaultdict(set)

    @property
    def planned_seconds(self) -> float:
        """What plain pytest would take on both sides, for the tests seen so far."""
        return sum(self._planned_seconds.values())

    def time_pair(self, shares: Shares, progress: Progress) -> list[Document]:
        """The two reports of one more pair. After a crash, the pair starts again."""
        plan = Plan(shares, _hash_seed())
        while True:
            tests = self._run_together(plan, progress)
            for side in self._sides:
                self._confirm_failures(side, tests, plan)
            if not self._enter_crashes(tests):
                break
        for test, attempts in tests.items():
            self._ledger.enter(test, attempts, keeps_times=shares(test) > 0)
        return [self._ledger.close_run(self._imports[side]) for side in self._sides]

    def profile(self, shares: Shares, progress: Progress) -> dict[str, list[Profile]]:
        """For each test that has a share, its profiles before and after."""
        plan = Plan(shares, _hash_seed(), is_profiled=True)
        found = {}
        for test, attempts in self._run(self._sides, plan, progress).items():
            endings = [attempt.ended for attempt in attempts.values() if attempt.ended]
            profiles = [ended.profile for ended in endings if ended.profile]
            if shares(test) and len(profiles) == len(self._sides):
                found[test] = profiles
        return found

    def origins_in_words(self) -> list[str]:
        before, after = self._imports.values()
        return [origins.in_words(before, after), origins.in_words(after, before)]

    def _run_together(self, plan: Plan, progress: Progress) -> dict[str, Attempts]:
        try:
            return self._run(self._sides, plan, progress)
        except SuiteError as error:
            for side in self._sides:
                with ExitStack() as stack:
                    self._start_workers(stack, [side], plan)  # raises if it is at fault
            raise UsageError(
                f"{error}. Each side can by itself. {SIDES_CONFLICT}"
            ) from None

    def _confirm_failures(
        self, side: Side, tests: dict[str, Attempts], plan: Plan
    ) -> None:
        """If a test has newly failed, run its side alone. Raise if it then passes."""
        causes = {
            test: attempts[side].why_it_failed
            for test, attempts in tests.items()
            if side in attempts and attempts[side].why_it_failed
        }
        newly_failed = [test for test in causes if test not in self._failing[side]]
        if not newly_failed:
            return

        def shares(test: str) -> float:
            return plan.shares(test) if test in newly_failed else 0

        alone = self._run([side], replace(plan, shares=shares), ignore_progress)
        for test in newly_failed:
            if test in alone and not alone[test][side].why_it_failed:
                raise UsageError(
                    f"{test} failed in {side.label} ({causes[test]}), but passes when "
                    f"the other side is not running. {SIDES_CONFLICT}"
                )
        self._failing[side].update(newly_failed)

    def _enter_crashes(self, tests: dict[str, Attempts]) -> bool:
        """Return whether there were any."""
        crashes = [
            (test, side, attempt)
            for test, attempts in tests.items()
            for side, attempt in attempts.items()
            if attempt.crash
        ]
        for test, side, attempt in crashes:
            self._crashing[side].add(test)
            self._ledger.enter(test, {side: attempt}, keeps_times=False)
        return bool(crashes)

    def _run(
        self, sides: list[Side], plan: Plan, progress: Progress
    ) -> dict[str, Attempts]:
        """A session on each of the sides, to its end or to the first crash."""
        tests: dict[str, Attempts] = {}
        with ExitStack() as stack:
            workers = self._start_workers(stack, sides, plan)
            order = self._begin_sessions(workers, plan)
            for test, its_sides in order.items():
                progress(len(tests) / len(order))
                attempts = {side: Attempt(workers[side]) for side in its_sides}
                self._turn_taking[test].run(list(attempts.values()), plan.shares(test))
                tests[test] = attempts
                if any(attempt.crash for attempt in attempts.values()):
                    return tests
                readies = [each.ready for each in attempts.values() if each.ready]
                planned = sum(ready.planned_seconds for ready in readies)
                self._planned_seconds.setdefault(test, planned)
            endings = {side: worker.end_session() for side, worker in workers.items()}
        self._check_imports({side: over.modules for side, over in endings.items()})
        return tests

    def _start_workers(
        self, stack: ExitStack, sides: list[Side], plan: Plan
    ) -> Workers:
        started = {}
        for side in shuffled(sides):
            launch = self._versions.suite.launch_on(side)
            variables = launch.variables | {"PYTHONHASHSEED": plan.hash_seed}
            started[side] = SuiteWorker(stack, replace(launch, variables=variables))
        workers = {side: started[side] for side in sides}
        for side, worker in workers.items():
            # A file that was written for the other side need not load on this one.
            worker.require_tests(may_fail=self._versions.settlement.lent)
            self._ledger.enter_collection(side, worker.collected)
        # So that no time is spent on the wrong code.
        self._check_imports({side: workers[side].collected.modules for side in sides})
        return workers

    def _begin_sessions(self, workers: Workers, plan: Plan) -> dict[str, list[Side]]:
        """Tell each worker its tests. Return them all in order, each with its sides."""
        own_tests = {
            side: set(worker.collected.tests) - self._crashing[side]
            for side, worker in workers.items()
        }
        order = in_one_order([worker.collected.tests for worker in workers.values()])
        for side, worker in workers.items():
            tests = [test for test in order if test in own_tests[side]]
            folders = list(map(str, side.code_folders)) if plan.is_profiled else []
            worker.send(RunSession(tests, in_turns=True, profile_in=folders))
        return {
            test: [side for side in workers if test in own_tests[side]]
            for test in order
        }

    def _check_imports(self, imported: dict[Side, list[Module]]) -> None:
        checked = dict(self._imports)
        for side, modules in imported.items():
            by_name = {module.name: module for module in modules}
            self._imports[side] = Imports(side, checked[side].modules | by_name)
        if self._imports == checked:
            return
        before, after = self._imports.values()
        origins.require_own_code(before, after, self._versions.changed_packages)
        origins.require_own_code(after, before, self._versions.changed_packages)


def in_one_order(collections: list[list[str]]) -> list[str]:
    """The baseline's tests, with each new one after the test that it follows."""
    order, *others = map(list, collections)
    for tests in others:
        known = set(order)
        for place, test in enumerate(tests):
            if test not in known:
                after_its_forerunner = order.index(tests[place - 1]) + 1 if place else 0
                order.insert(after_its_forerunner, test)
    return order


def _hash_seed() -> str:
    """The user's, or else a new one."""
    chosen = os.environ.get("PYTHONHASHSEED", "")
    return chosen if chosen.isdigit() else str(random.getrandbits(32))
