"""Whose fault it was: turning whatever somebody else's code does wrong into one typed error."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

FaultKind = Literal["wrong", "raised", "crashed", "hung"]


class Fault(ValueError):
    """Code under test went wrong. `cause` says how, in words for its author."""

    def __init__(self, *cause: object, kind: FaultKind = "wrong", who: str = "") -> None:
        super().__init__(*cause)
        self.kind, self.who = kind, who

    @property
    def cause(self) -> str:
        return super().__str__()


def fault_of(error: BaseException) -> Fault:
    if isinstance(error, Fault):
        return error
    return Fault(f"{type(error).__name__}: {error}", kind="raised")


@contextmanager
def blaming(who: str, named: type[Fault] = Fault) -> Iterator[None]:
    """Report anything raised as the fault of `who`, even an exit or a Rust panic."""
    try:
        yield
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        fault = fault_of(error)
        raise named(fault.cause, kind=fault.kind, who=who) from error
