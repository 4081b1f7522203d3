"""What we need of pytest's private parts."""

from __future__ import annotations

from contextlib import AbstractContextManager, nullcontext

import pytest
from _pytest.runner import runtestprotocol


def run_without_logging(
    item: pytest.Item,
    next_item: pytest.Item | None,
) -> list[pytest.TestReport]:
    """Set up, call and tear down a test, and tell no plugin how it went."""
    return runtestprotocol(item, log=False, nextitem=next_item)


def without_capture(config: pytest.Config) -> AbstractContextManager[None]:
    """Meanwhile, what is printed reaches the terminal."""
    capture = config.pluginmanager.get_plugin("capturemanager")
    return capture.global_and_fixture_disabled() if capture else nullcontext()


def drop_frames_without_a_line(excinfo: pytest.ExceptionInfo[BaseException]) -> None:
    """The jump that closes a loop may have no line number, which pytest cannot show."""
    excinfo.traceback = excinfo.traceback.filter(
        lambda frame: bool(frame._rawentry.tb_lineno)
    )
