import random

from walks.table import REACH, SIZE, STEPS, TABLE


def python(n: int, seed: int) -> list[float]:
    uniform, table = random.Random(seed).random, memoryview(TABLE)
    totals = []
    for _ in range(n):
        place, total = int(uniform() * SIZE), 0
        for _ in range(STEPS):
            entry = table[place]
            total += entry
            place = (entry + int(uniform() * REACH)) % SIZE
        totals.append(total / SIZE)
    return totals
