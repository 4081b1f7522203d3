"""What the machine is, what state it is in, and nothing about whose it is."""

import contextlib
import getpass
import os
import platform
import re
import sys
import sysconfig
from importlib import import_module, metadata
from pathlib import Path
from typing import Any

import psutil

from monte.backends import why_unavailable

CGROUP = Path("/sys/fs/cgroup")
_STABLE_CPU_FACTS = ("arch", "bits", "count", "brand_raw", "vendor_id_raw", "family", "model")


def anonymise(machine_info: dict[str, Any]) -> None:
    """Drop the host name from pytest-benchmark's facts, and the clock rate, which varies."""
    cpu = machine_info.get("cpu") or {}
    machine_info["cpu"] = {key: cpu[key] for key in _STABLE_CPU_FACTS if key in cpu}
    machine_info["node"] = ""


def scrub(text: str) -> str:
    """An error message without its folders, user name or host name."""
    text = text.replace(str(Path.home()) + os.sep, os.sep) if _has_home() else text
    text = re.sub(r"""(?<![\w.])(?:[A-Za-z]:)?[\\/](?:[^\\/\s'"()]+[\\/]+)+""", "", text)
    names = [platform.node()]
    with contextlib.suppress(KeyError, OSError):
        names.append(getpass.getuser())
    for name in filter(None, names):
        text = re.sub(rf"(?<![\w-]){re.escape(name)}(?![\w-])", "...", text)
    return text


def _has_home() -> bool:
    try:
        return len(Path.home().parts) > 1
    except RuntimeError:
        return False


def identity() -> dict[str, Any]:
    """The facts that pytest-benchmark's `machine_info` lacks and that last from run to run."""
    facts: dict[str, Any] = {
        "usable_cores": usable_cores(),
        "debug_build": hasattr(sys, "gettotalrefcount"),
        "free_threaded": bool(sysconfig.get_config_var("Py_GIL_DISABLED")),
        "optimised_build": "--enable-optimizations" in str(sysconfig.get_config_var("CONFIG_ARGS")),
        **dict.fromkeys(("simd", "numpy", "numba", "llvm", "cython", "compiler", "compiler_flags")),
    }
    for library in ("numpy", "numba"):
        with contextlib.suppress(metadata.PackageNotFoundError):
            facts[library] = metadata.version(library)
    with contextlib.suppress(ImportError, OSError):
        facts["llvm"] = ".".join(map(str, import_module("llvmlite.binding").llvm_version_info))
    if not why_unavailable("cython-tuned"):
        from monte.backends import cython_build, cython_tuned

        facts["simd"] = cython_tuned.simd_path()
        facts["cython"] = cython_build.CYTHON
        facts["compiler"], facts["compiler_flags"] = cython_build.COMPILER, cython_build.FLAGS
    return facts


def usable_cores() -> float:
    """The cores that this process may run on, or its container's quota if that is less."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    limits: list[float] = [cores or 1]
    own = re.search(r"^0::/(.*)", _read(Path("/proc/self/cgroup")), re.MULTILINE)
    group = Path(own[1] if own else "")
    quotas = [_read(CGROUP / folder / "cpu.max") for folder in (group, *group.parents)]
    quotas.append(" ".join(_read(CGROUP / f"cpu/cpu.cfs_{x}_us") for x in ("quota", "period")))
    for text in quotas:
        if quota := re.fullmatch(r"(\d+)\s+(\d+)\s*", text):  # no limit reads "max" or -1
            limits.append(round(int(quota[1]) / int(quota[2]), 2))
    return min(limits)


def conditions() -> dict[str, Any]:
    """The passing state, just before timing starts."""
    return {
        "load": round(psutil.getloadavg()[0], 2),
        "busy": round(psutil.cpu_percent(0.15) / 100, 2),
        "traced": _is_traced(),
    }


def _is_traced() -> bool:
    monitoring = getattr(sys, "monitoring", None)  # Python 3.12 and newer
    tools = [monitoring.get_tool(i) for i in range(6)] if monitoring else []
    return bool(sys.gettrace() or sys.getprofile() or any(tools))


def _read(path: Path) -> str:
    try:
        return path.read_text()
    except OSError:
        return ""
