"""Whose fault it was: turning whatever somebody else's code does wrong into one named error."""

from collections.abc import Iterator
from contextlib import contextmanager


class Fault(ValueError):
    """Code under test broke its contract. The message says how, in words for its author."""


def cause_of(error: BaseException) -> str:
    return str(error) if isinstance(error, Fault) else f"{type(error).__name__}: {error}"


@contextmanager
def blaming(who: str, kind: type[Fault] = Fault) -> Iterator[None]:
    """Report anything raised as the failure of `who`, even an exit or a Rust panic."""
    try:
        yield
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        raise kind(f"{who} failed: {cause_of(error)}") from error
