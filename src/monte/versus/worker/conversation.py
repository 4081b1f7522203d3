"""The worker's end of its talk with monte, which may want the session to end early.

It then ends as pytest does on Ctrl-C, so that its fixtures, hooks and `atexit`
functions all clean up. One Ctrl-C can arrive twice, from the terminal and from monte.
The second must not cut that clean-up short.
"""

from __future__ import annotations

import signal
from contextlib import suppress
from typing import NoReturn

from ...system.channel import Channel
from .messages import REQUESTS


class Conversation:
    def __init__(self, requests: int, replies: int) -> None:
        self._channel = Channel(requests, replies, REQUESTS)
        signal.signal(signal.SIGINT, _interrupt_once)

    def send(self, message: object) -> None:
        self._channel.send(message)

    def receive(self) -> object:
        try:
            return self._channel.receive()
        except EOFError:  # monte has hung up
            _interrupt_once()

    def wait_for_the_end(self) -> None:
        """Only the clean-up is left, so there is nothing more to interrupt."""
        _ignore_interrupts()
        with suppress(EOFError):
            self._channel.receive()


def _interrupt_once(*number_and_frame: object) -> NoReturn:
    _ignore_interrupts()
    raise KeyboardInterrupt


def _ignore_interrupts() -> None:
    signal.signal(signal.SIGINT, lambda number, frame: None)
