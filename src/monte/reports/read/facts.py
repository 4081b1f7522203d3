"""A report's machine and set-up, as text by name. What it does not record is left out."""

from monte.reports.model import NOT_RECORDED
from monte.reports.read.fields import Fields
from monte.schema import Header

ROUND_OPTIONS = {
    "warmup": "Warm-up",
    "min_rounds": "Minimum rounds",
    "min_time": "Minimum time",
    "max_time": "Maximum time",
}


def facts_of(top: Fields, header: Header, entries: list[Fields]) -> dict[str, str]:
    info, commit, machine = top.part("machine_info"), top.part("commit_info"), header.machine
    cpu = info.part("cpu")

    def option(key: str) -> str:
        return ", ".join(sorted({entry.part("options").text(key) for entry in entries} - {""}))

    def joined(*words: str | None) -> str:
        return " ".join(filter(None, words))

    builds = {"debug": machine.debug_build, "free-threaded": machine.free_threaded}
    builds["optimised"] = machine.optimised_build
    build = ", ".join(name for name, is_so in builds.items() if is_so)
    revision = commit.text("id").replace("unversioned", "")[:8]
    features, settings = machine.vector_features, machine.numba_settings
    changed = (f"{name}={value}" for name, value in sorted((settings or {}).items()))
    version = info.text("python_implementation_version", "python_version")
    facts = {  # those that most often change a time come first
        "CPU": cpu.text("brand_raw", "brand") or info.text("cpu"),
        "CPU family": cpu.text("family"),
        "CPU model": cpu.text("model"),
        "OS": info.text("system"),
        "Python": joined(info.text("python_implementation"), version, build and f"({build})"),
        "Garbage collection": option("disable_gc").replace("True", "off").replace("False", "on"),
        "Numba's settings": "" if settings is None else " ".join(changed) or "default",
        "SIMD path": machine.simd,
        "Commit": revision and joined(revision, "(dirty)" if commit.values.get("dirty") else ""),
        "three-deck-monte": header.version,
        "NumPy": machine.numpy,
        "Numba": machine.numba,
        "Cython": machine.cython,
        "Compiler": joined(machine.compiler, machine.compiler_flags),
        "Architecture": info.text("machine"),
        "Cores": f"{machine.usable_cores:g}" if machine.usable_cores else cpu.text("count"),
        "GIL": {True: "on", False: "off", None: ""}[machine.gil],
        "Numba's target": machine.numba_target,
        "LLVM": machine.llvm,
        "OS release": info.text("release"),
        "Python's compiler": info.text("python_compiler"),
        "Vector features": "" if features is None else " ".join(features) or "none",
        "Timer": option("timer"),
        **{name: option(key) for key, name in ROUND_OPTIONS.items()},
        "Rounds": {True: "quick", False: "full", None: ""}[header.quick],
        "Processes": str(header.runs or ""),
        "pytest-benchmark": top.text("version"),
    }
    known = {name: x for name, x in facts.items() if x and x.lower() != "unknown"}
    return {"CPU": NOT_RECORDED} | known
