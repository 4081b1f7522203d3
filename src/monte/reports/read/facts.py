"""A report's machine and set-up, as text by name, as far as it records them."""

import re

from monte.reports.model import NOT_RECORDED
from monte.reports.read.fields import Fields
from monte.schema import Header, Machine
from monte.system.clocks import WALL_CLOCKS

ROUND_OPTIONS = {
    "Warm-up": "warmup",
    "Minimum rounds": "min_rounds",
    "Minimum time": "min_time",
    "Maximum time": "max_time",
}
# Operating systems have different names for one architecture.
ARCHITECTURES = {"amd64": "x86_64", "x86_64": "x86_64", "arm64": "aarch64"}


def facts_of(top: Fields, header: Header, rows: list[Fields]) -> dict[str, str]:
    """The recorded facts by name, with those that most often change a time first."""
    info = top.part("machine_info")
    cpu = info.part("cpu")
    machine = header.machine
    architecture = info.text("machine")
    facts = {
        "CPU": cpu.text("brand_raw", "brand") or info.text("cpu"),
        "CPU family": cpu.text("family"),
        "CPU model": cpu.text("model"),
        "OS": info.text("system"),
        "Python": _python(info, machine),
        "Python's word size": _word_size(info),
        "Garbage collection": _garbage_collection(rows),
        "Numba's settings": _numba_settings(machine),
        "SIMD path": machine.simd,
        "Commit": _commit(top.part("commit_info")),
        "three-deck-monte": header.version,
        "NumPy": machine.numpy,
        "Numba": machine.numba,
        "Cython": machine.cython,
        "Compiler": _joined(machine.compiler, machine.compiler_flags),
        "Architecture": ARCHITECTURES.get(architecture.lower(), architecture),
        "Cores": _cores(cpu, machine),
        "GIL": _either(machine.gil, "on", "off"),
        "Numba's target": machine.numba_target,
        "LLVM": machine.llvm,
        "OS release": info.text("release"),
        "Python's compiler": info.text("python_compiler"),
        "Vector features": _vector_features(machine),
        "Timer": _option(rows, "timer"),
        **{name: _option(rows, key) for name, key in ROUND_OPTIONS.items()},
        "Rounds": _either(header.quick, "quick", "full"),
        "Processes": str(header.runs or ""),
        "pytest-benchmark": top.text("version"),
    }
    known = {"CPU": NOT_RECORDED}  # the one fact that is always listed
    for name, value in facts.items():
        if value and value.lower() != "unknown":
            known[name] = value
    return known


def clock_of(row: Fields) -> str:
    """What timed a benchmark. Wall clocks all measure the same thing."""
    timer = row.part("options").text("timer")
    return "the wall clock" if timer in WALL_CLOCKS else timer


def _word_size(info: Fields) -> str:
    """py-cpuinfo's `bits` are the CPU's, but its `python_version` has Python's own."""
    described = info.part("cpu").text("python_version") + info.text("python_compiler")
    in_description = re.search(r"(32|64) bit", described)
    bits = in_description[1] if in_description else info.text("python_bits")
    return f"{bits}-bit" if bits else ""


def _option(rows: list[Fields], key: str) -> str:
    """Every value that a row gave to one of pytest-benchmark's options."""
    values = {row.part("options").text(key) for row in rows}
    return ", ".join(sorted(values - {""}))


def _garbage_collection(rows: list[Fields]) -> str:
    disabled = _option(rows, "disable_gc")
    return disabled.replace("True", "off").replace("False", "on")


def _python(info: Fields, machine: Machine) -> str:
    """The interpreter, its version and build, such as "CPython 3.13.0 (debug)"."""
    implementation = info.text("python_implementation")
    version = info.text("python_implementation_version", "python_version")
    builds = []
    language_version = info.text("python_version")
    if language_version not in ("", version):  # one PyPy release runs several Pythons
        builds.append(f"Python {language_version}")
    if machine.debug_build:
        builds.append("debug")
    if machine.free_threaded:
        builds.append("free-threaded")
    if machine.optimised_build:
        builds.append("optimised")
    build = ""
    if builds:
        build = f"({', '.join(builds)})"
    return _joined(implementation, version, build)


def _commit(commit: Fields) -> str:
    whole_id = commit.text("id").replace("unversioned", "")
    short_id = whole_id[:8]
    if short_id and commit.values.get("dirty"):
        return f"{short_id} (dirty)"
    return short_id


def _cores(cpu: Fields, machine: Machine) -> str:
    if machine.usable_cores:
        return f"{machine.usable_cores:g}"
    return cpu.text("count")


def _numba_settings(machine: Machine) -> str:
    if machine.numba_settings is None:
        return ""
    changed = sorted(machine.numba_settings.items())
    settings = [f"{name}={value}" for name, value in changed]
    return " ".join(settings) or "default"


def _vector_features(machine: Machine) -> str:
    if machine.vector_features is None:
        return ""
    return " ".join(machine.vector_features) or "none"


def _either(fact: bool | None, if_true: str, if_false: str) -> str:
    if fact is None:
        return ""
    return if_true if fact else if_false


def _joined(*words: str | None) -> str:
    return " ".join(word for word in words if word)
