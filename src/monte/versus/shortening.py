"""Whether a test may be given less time than pytest would give it.

Some tests change speed as they run, as when an index is built after ten queries. A
brief run would time only their start. So each test runs at full length, until one such
run has shown that its start gives the same answer as the whole.
"""

import math
from statistics import median


def start_is_typical(in_order: list[float], share: float, tolerance: float) -> bool:
    """Whether the first `share` has the whole's median, to a factor of `tolerance`."""
    start = median(in_order[: math.ceil(share * len(in_order))])
    whole = median(in_order)
    return whole / tolerance <= start <= whole * tolerance
