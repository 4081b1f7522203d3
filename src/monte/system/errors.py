"""Whose fault it was: the user's input, the code under test, or ours.

Any other exception that reaches the command is a bug of ours, and is shown as one.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal

FailureKind = Literal["wrong", "raised", "crashed", "hung"]


@dataclass(frozen=True)
class Failure:
    """How a contender went wrong, as a report keeps it."""

    kind: FailureKind
    cause: str


class UsageError(ValueError):
    """Bad input, or a question that cannot be answered. The message names the cause."""


class InternalError(RuntimeError):
    """A bug of ours in a worker. The message is the worker's traceback."""


class ContenderError(UsageError):
    """Code under test went wrong. `who` names it, where that is known."""

    def __init__(
        self,
        *cause: object,
        kind: FailureKind = "wrong",
        who: str = "",
    ) -> None:
        super().__init__(*cause)
        self.kind = kind
        self.who = who

    @property
    def cause(self) -> str:
        """How it went wrong, in words for its author."""
        return super().__str__()


def as_contender_error(error: BaseException) -> ContenderError:
    if isinstance(error, ContenderError):
        return error
    # A caller knows our own kind of ValueError only as a ValueError.
    kind = ValueError if type(error) is UsageError else type(error)
    return ContenderError(f"{kind.__name__}: {error}", kind="raised")


@contextmanager
def blaming(
    who: str,
    error_type: type[ContenderError] = ContenderError,
) -> Iterator[None]:
    """Report anything raised as the fault of `who`, even an exit or a Rust panic."""
    try:
        yield
    except (KeyboardInterrupt, InternalError):
        raise
    except BaseException as error:
        fault = as_contender_error(error)
        raise error_type(fault.cause, kind=fault.kind, who=who) from error
