"""Recognising other benchmarking tools' files, so that a refusal can name the tool."""

_BY_TOP_KEYS = {
    "pytest-codspeed (CodSpeed)": {"creator", "instrument"},
    "Google Benchmark": {"context", "benchmarks"},
    "asv": {"commit_hash", "results"},
    "BenchmarkDotNet": {"HostEnvironmentInfo"},
    "monte compare --json": {"reports", "rows"},
}
_BY_ROW_KEY = {"pyperf": "runs", "hyperfine": "command", "JMH": "primaryMetric"}


def tool_that_wrote(document: object) -> str:
    """The name of the tool, or "" if it may be pytest-benchmark."""
    # A document that is no object may be a bare list of rows.
    top = document if isinstance(document, dict) else {"benchmarks": document}
    if "machine_info" in top:  # pytest-benchmark's own key
        return ""
    for tool, keys in _BY_TOP_KEYS.items():
        if keys <= top.keys():
            return tool
    rows = top.get("benchmarks") or top.get("results")
    row_keys = _keys_of_first(rows)
    if "stats" in row_keys:  # as in pytest-benchmark's rows
        return ""
    for tool, key in _BY_ROW_KEY.items():
        if key in row_keys:
            return tool
    return ""


def _keys_of_first(rows: object) -> set[str]:
    if isinstance(rows, list) and rows and isinstance(rows[0], dict):
        return set(rows[0])
    return set()
