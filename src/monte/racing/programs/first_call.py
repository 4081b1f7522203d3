"""Loads a user's function, and calls it once.

first_call SAVED PATH...    SAVED holds a loader, a way to call it, and n
"""

import pickle
import sys
import time

if __name__ == "__main__":
    saved, *sys.path[:] = sys.argv[1:]
    from monte.programs.first_result import finish

    with open(saved, "rb") as file:  # noqa: PTH123
        load, call, n = pickle.load(file)
    function = load()
    started = time.perf_counter()
    call.bound(function, n, 1)()
    finish(time.perf_counter() - started)
