"""Giving each raced function the same time, in short turns."""

from monte.system.turn_messages import TakeTurn, TurnTaken
from monte.system.turns import Turns, random_core, shuffled


def take_equal_time(calls_a_turn: dict[Turns, int], seconds: float) -> None:
    """Give each worker `seconds` of turns. Whoever has had the least goes next.

    Those whose last turn ran on a single thread share one core, so that they meet the
    same other work. Time that such a turn spent waiting for a core is left out.
    """
    shared_core = random_core()
    single_threaded = dict.fromkeys(calls_a_turn, False)
    everyone = shuffled(calls_a_turn)
    while behind := [each for each in everyone if _is_behind(each, seconds)]:
        turns = min(behind, key=lambda each: each.seconds)
        core = shared_core if single_threaded[turns] else None
        request = TakeTurn(rounds=calls_a_turn[turns], iterations=1, core=core)
        turns.worker.send(request)
        reply = turns.receive()
        if isinstance(reply, TurnTaken):
            turns.record(reply, iterations=1, leave_out_waiting=reply.single_threaded)
            single_threaded[turns] = reply.single_threaded


def _is_behind(turns: Turns, seconds: float) -> bool:
    return not turns.crash and turns.seconds < seconds
