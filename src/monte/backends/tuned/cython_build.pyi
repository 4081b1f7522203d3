CYTHON: str
COMPILER: str
FLAGS: str
CPU_RUNS: dict[str, bool]
