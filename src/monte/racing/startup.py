"""How long a new process takes to import a function and make a first small call."""

import pickle
import sys
import time
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from monte.measure.cold_start import in_new_process
from monte.racing.functions.calling import SMALLEST
from monte.system import heartbeat, isolation
from monte.system.files import short_temporary_folder

if TYPE_CHECKING:  # so that the worker which times it starts quickly
    from monte.racing.functions.lineup import UserFunction

FIRST_CALL = str(Path(__file__).parent / "programs/first_call.py")


class StartUp(NamedTuple):
    seconds: float
    first_call: float  # the part of that spent inside the function
    peak_memory: int


def measure(function: "UserFunction") -> StartUp:
    with short_temporary_folder() as folder:
        saved = folder / "call"
        saved.write_bytes(pickle.dumps((function.load_alone, function.call, SMALLEST)))
        # From a worker, which is watched, and ends with all that it has started.
        return isolation.call(partial(_time_it, function.name, saved))


def _time_it(name: str, saved: Path) -> StartUp:
    heartbeat.beat(name)
    started = time.perf_counter()
    result = in_new_process(FIRST_CALL, saved, *sys.path)
    return StartUp(time.perf_counter() - started, result.value, result.peak_memory)
