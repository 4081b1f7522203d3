"""The race: the functions that passed the check take turns, each in its own process.

So all meet the same noise, and each pays for its own garbage.
"""

import hashlib
import json
import math
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from functools import partial

import monte
from monte.measure import machine
from monte.measure.calibration import time_calibration_loop
from monte.measure.run_report import run_document, saved_row
from monte.racing import ladder, startup
from monte.racing.hosts import Host
from monte.racing.qualifying import CheckedFunction
from monte.racing.terms import Terms
from monte.racing.turns import take_equal_time
from monte.racing.verifier import verify
from monte.schema import Document, Header, RowInfo, RunShare, Verification
from monte.simulation import derive_seed
from monte.system import isolation
from monte.system.errors import ContenderError, Failure
from monte.system.turns import Turns, shuffled

SIZES_GROUP = "sizes"
STARTUP_GROUP = "startup"

# For each function, in each run.
SECONDS = 0.8
QUICK_SECONDS = 0.25
SECONDS_A_SIZE = 0.1

# What takes a second or more is timed in only so many runs.
RUNS_OF_LONG_CALLS = 3
QUICK_RUNS_OF_LONG_CALLS = 2
CALIBRATION_VISITS = 4


@dataclass(frozen=True)
class Heat:
    """The functions that are timed with one set of parameters."""

    group: str
    functions: list[CheckedFunction]
    work: str
    settings: list[str]

    def fingerprint(self, method: str) -> str:
        text = json.dumps([self.work, method, *self.settings])
        return hashlib.sha256(text.encode()).hexdigest()[:16]

    def main_sizes(self) -> dict[str, int]:
        """The n for each function: the one that its check fixed, or its quickest."""
        fixed = {}
        free = {}
        for checked in self.functions:
            assert checked.costs
            if checked.check.timed_n:
                fixed[checked.function.name] = checked.check.timed_n
            else:
                free[checked.function.name] = checked.costs.ladder
        return fixed | ladder.choose(free)


@dataclass(frozen=True)
class Race:
    header: Header
    heats: list[Heat]
    terms: Terms

    @property
    def has_functions(self) -> bool:
        return any(heat.functions for heat in self.heats)


def time_each_run(race: Race, progress: isolation.Progress) -> Iterator[Document]:
    """Yield each run's report."""
    failures: dict[str, Failure] = {}
    for index in range(race.terms.runs):
        progress(index)
        yield _Run(race, index, failures).document()


@dataclass
class _Run:
    race: Race
    index: int
    failures: dict[str, Failure]  # of all the runs so far
    rows: list[Document] = field(default_factory=list)
    fixed_loop: list[float] = field(default_factory=list)

    def document(self) -> Document:
        terms = self.race.terms
        conditions = machine.conditions()
        with ExitStack() as stack:
            hosts: dict[str, Host] = {}
            for heat in self.race.heats:
                for checked in shuffled(self._still_in(heat)):
                    name = checked.function.name
                    if name not in hosts:
                        hosts[name] = Host(stack, checked.function)
                self._time_heat(heat, hosts)
        if self._times_long_calls and not terms.sweep:
            self._time_start_ups(self.race.heats[0])

        seed = terms.seed + self.index
        header = replace(
            self.race.header,
            version=monte.__version__,
            runs=1,
            machine=machine.identity(),
            conditions=[replace(conditions, seed=seed, fixed_loop=self.fixed_loop)],
            failures=dict(self.failures),
        )
        return run_document(
            header, self.rows, machine.anonymous_info(), machine.commit()
        )

    @property
    def _times_long_calls(self) -> bool:
        quick = self.race.terms.quick
        return self.index < (QUICK_RUNS_OF_LONG_CALLS if quick else RUNS_OF_LONG_CALLS)

    def _still_in(self, heat: Heat) -> list[CheckedFunction]:
        return [
            each for each in heat.functions if each.function.name not in self.failures
        ]

    def _seed_of(self, name: str) -> int:
        seed = derive_seed(self.race.terms.seed + self.index, name)
        return seed >> 16  # 48 bits survive any JSON

    def _time_heat(self, heat: Heat, hosts: dict[str, Host]) -> None:
        terms = self.race.terms
        for checked in self._still_in(heat):  # all load and compile at once
            name = checked.function.name
            hosts[name].begin(
                checked.function, self._seed_of(name), checked.sample.reader
            )
        for checked in self._still_in(heat):
            self._blaming(checked, hosts[checked.function.name].receive)

        seconds = QUICK_SECONDS if terms.quick else SECONDS
        self._time_by_turns(heat, hosts, heat.group, heat.main_sizes(), seconds)
        for n in terms.sizes:
            sizes = {
                checked.function.name: n
                for checked in heat.functions
                if self._times_size(checked, n)
            }
            self._time_by_turns(heat, hosts, SIZES_GROUP, sizes, SECONDS_A_SIZE)

    def _times_size(self, checked: CheckedFunction, n: int) -> bool:
        assert checked.costs
        if n not in checked.costs.sizes:
            return False
        return checked.costs.ladder.seconds_a_call(n) < 1 or self._times_long_calls

    def _time_by_turns(
        self,
        heat: Heat,
        hosts: dict[str, Host],
        group: str,
        sizes: dict[str, int],
        seconds: float,
    ) -> None:
        turns_of = {}
        calls_a_turn = {}
        for checked in self._still_in(heat):
            name = checked.function.name
            if name in sizes:
                assert checked.costs
                hosts[name].use_size(sizes[name])
                turns_of[name] = Turns(hosts[name])
                calls_a_turn[turns_of[name]] = checked.costs.ladder.calls_a_turn(
                    sizes[name]
                )
        take_equal_time(calls_a_turn, seconds)
        for _ in range(
            math.ceil(CALIBRATION_VISITS / (1 + len(self.race.terms.sizes)))
        ):
            self.fixed_loop += time_calibration_loop()

        for checked in self._still_in(heat):
            name = checked.function.name
            if name in turns_of:
                keep = partial(
                    self._keep, heat, group, checked, hosts[name], turns_of[name]
                )
                self._blaming(checked, keep)

    def _keep(
        self,
        heat: Heat,
        group: str,
        checked: CheckedFunction,
        host: Host,
        turns: Turns,
    ) -> None:
        if turns.crash:
            raise turns.crash
        assert checked.costs
        name = checked.function.name
        n = host.n
        is_main = group != SIZES_GROUP
        method = "throughput" if is_main else f"n={n}"
        verification = replace(_from_the_check(checked), seeds=[self._seed_of(name)])
        verification = replace(verification, expected=self.race.terms.expected)
        mean = turns.seconds / turns.calls
        info = RowInfo(
            name,
            note="" if checked.function.load else "in this process",
            games=n,
            cores=checked.costs.cores if is_main else 1,
            method=method,
            fingerprint=heat.fingerprint(method),
            verification=verify(checked, n, host.means(), verification),
            runs=[RunShare(0, len(turns.times), mean=mean, calls=turns.calls)],
            still_falling=is_main and checked.costs.ladder.is_still_falling_at(n),
        )
        self._add_row(group, name if is_main else f"{name}-{n}", turns.times, info)

    def _time_start_ups(self, heat: Heat) -> None:
        for checked in shuffled(self._still_in(heat)):
            if checked.function.load:
                self._blaming(checked, partial(self._time_start_up, heat, checked))

    def _time_start_up(self, heat: Heat, checked: CheckedFunction) -> None:
        name = checked.function.name
        measured = startup.measure(checked.function)
        info = RowInfo(
            name,
            method=STARTUP_GROUP,
            fingerprint=heat.fingerprint(STARTUP_GROUP),
            verification=Verification(_from_the_check(checked).passed),
            runs=[RunShare(0, rounds=1)],
            first_call=measured.first_call,
            peak_memory=measured.peak_memory,
        )
        self._add_row(STARTUP_GROUP, name, [measured.seconds], info)

    def _add_row(
        self, group: str, label: str, times: list[float], info: RowInfo
    ) -> None:
        row = saved_row(f"race::{group}[{label}]", group, times, info)
        self.rows.append(row | {"params": {"function": info.backend}, "param": label})

    def _blaming(self, checked: CheckedFunction, step: Callable[[], object]) -> None:
        """A function that goes wrong at any point loses all its rows."""
        try:
            step()
        except ContenderError as error:
            self.failures[checked.function.name] = Failure(error.kind, error.cause)


def _from_the_check(checked: CheckedFunction) -> Verification:
    return Verification(
        passed=True if checked.check.has_enough_evidence else None,
        games_before=checked.check.trials,
        smallest_bias=checked.check.smallest_bias,
    )
