"""The timers that pytest-benchmark may be given, by the names that it saves."""

WALL_CLOCKS = ("perf_counter", "monotonic", "time")
