"""A user's functions, each with a way to call it, and a way to get it in a worker."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from monte.racing.functions import sending
from monte.racing.functions.calling import Call, Function
from monte.racing.functions.identity import identity
from monte.racing.functions.signatures import Params, how_to_call, require_a_count
from monte.racing.functions.tracebacks import explained
from monte.system.arguments import quoted
from monte.system.errors import UsageError

MAX_FUNCTIONS = 16

Loader = Callable[[], Function]
Seeded = Callable[[int, int], object]  # of n and a seed


@dataclass(frozen=True)
class UserFunction:
    name: str
    call: Call
    load: Loader | None  # None if it cannot be sent to a worker
    load_alone: Loader | None = None  # without the others, to time its import
    original: Function | None = None  # where the caller has it

    def loaded(self) -> Function:
        function = self.load() if self.load else self.original
        assert function is not None
        return function

    def seeded(self) -> Seeded:
        function = self.loaded()

        def call(n: int, seed: int) -> object:
            return explained(self.call.in_a_row(function, n, [seed]))

        return call

    def for_a_worker(self) -> "UserFunction":
        return replace(self, original=None)

    def with_value(self, name: str, value: object) -> "UserFunction":
        """With another value for a parameter, if it takes that one."""
        if name not in self.call.params:
            return self
        params = self.call.params | {name: value}
        return replace(self, call=self.call._replace(params=params))


@dataclass(frozen=True)
class Lineup:
    """Everything that is to be raced. The first function is the reference."""

    title: str
    functions: list[UserFunction]
    params: Params
    work: str  # what tells it from another race
    about: str = ""
    expected: float | None = None
    left_out: list[str] = field(default_factory=list)  # that may have been meant too

    def __post_init__(self) -> None:
        count = len(self.functions)
        if not 1 <= count <= MAX_FUNCTIONS:
            raise UsageError(f"give 1 to {MAX_FUNCTIONS} functions, not {count}")
        for name in self.params:
            if not any(name in function.call.params for function in self.functions):
                raise UsageError(f"no function has a parameter {quoted(name)} to set")

    def with_value(self, name: str, value: object) -> "Lineup":
        functions = [function.with_value(name, value) for function in self.functions]
        return replace(self, functions=functions, params={**self.params, name: value})


def from_mapping(
    functions: Mapping[str, Function],
    params: Params,
    trials_args: Sequence[str] = (),
    for_workers: bool = True,
) -> Lineup:
    if not isinstance(functions, Mapping):
        raise TypeError(
            f"functions must be a dict of them by name, not {quoted(functions)}"
        )
    entries = []
    for name, function in functions.items():
        if not isinstance(name, str) or not name.strip():
            raise TypeError(
                f"each function's name must be some text, not {quoted(name)}"
            )
        try:
            call = how_to_call(name, function, params, trials_args)
        except UsageError as error:
            raise TypeError(str(error)) from None
        load = None
        if for_workers:
            load = sending.loader(function)
        entries.append(UserFunction(name, call, load, load, function))
    try:
        require_a_count(list(functions.values()), trials_args)
    except UsageError as error:
        raise TypeError(str(error)) from None
    work = ""
    if entries and for_workers:
        work = identity(entries[0].original)
    return Lineup("A race of Monte Carlo functions", entries, params, work)
