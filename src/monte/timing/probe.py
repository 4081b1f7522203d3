"""A fresh process that plays some games, and says what came of them and what memory it took."""

import json
import subprocess
import sys

from monte.tally import Tally

_SCRIPT = """
import os, sys
import monte

game, backend, games, seed = monte.Game("red", "blue"), sys.argv[1], *map(int, sys.argv[2:])
tally = monte.simulate(game, games, backend, seed)

try:  # Linux. Its getrusage() would include the peak of the process that started this one.
    with open("/proc/self/status") as status:
        peak = 1024 * int(status.read().split("VmHWM:")[1].split()[0])
except (OSError, IndexError):
    try:
        import resource
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        peak *= 1 if sys.platform == "darwin" else 1024
    except ImportError:
        import psutil
        peak = psutil.Process().memory_info().peak_wset

print()
print([list(tally.wins_by_turn), list(tally.losses_by_turn), tally.draws, peak], flush=True)
os._exit(0)  # the time that Python takes to shut down is no part of reaching the result
"""


def play_in_fresh_process(
    backend: str, games: int, seed: int, environment: dict[str, str] | None = None
) -> tuple[Tally, int]:
    """The tally of so many puzzle games, and the process's peak memory in bytes."""
    command = [sys.executable, "-P", "-c", _SCRIPT, backend, str(games), str(seed)]
    done = subprocess.run(command, capture_output=True, env=environment, check=False)
    if done.returncode:
        last_words = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise RuntimeError(f"a fresh process ended with status {done.returncode}: {last_words}")
    wins, losses, draws, peak = json.loads(done.stdout.splitlines()[-1])
    return Tally(wins, losses, draws), peak
