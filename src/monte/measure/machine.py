"""What the machine is, what state it is in, and nothing about whose it is."""

import contextlib
import json
import os
import re
import sys
import sysconfig
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from importlib import import_module, metadata
from pathlib import Path

import psutil
from pytest_benchmark.plugin import pytest_benchmark_generate_machine_info
from pytest_benchmark.utils import get_commit_info

from monte.schema import Conditions, Document, Machine
from monte.system.numba_settings import numba_settings

PROJECT = "three-deck-monte"
CHECKOUT = Path(__file__).resolve().parents[3]
CGROUP = Path("/sys/fs/cgroup")

_STABLE_CPU_FACTS = (
    *("arch", "bits", "count"),
    *("brand_raw", "vendor_id_raw", "family", "model"),
)
_NAMES_ON_ARM = {"family": "CPU implementer", "model": "CPU part"}
_MONITORING_TOOL_IDS = range(6)  # all that sys.monitoring has
_VECTOR_FLAG = re.compile(r"s?sse[2-4]|avx|fma|neon|asimd|sve")


@cache
def start_gathering() -> "Future[Document]":
    """Gather pytest-benchmark's facts about the machine in a thread, once.

    They take a second, most of it spent asleep.
    """
    return ThreadPoolExecutor(1).submit(_gather)


def _full_info() -> Document:
    return start_gathering().result()


def _gather() -> Document:
    """pytest-benchmark's facts, with an ARM CPU's family and model filled in."""
    info: Document = pytest_benchmark_generate_machine_info()
    cpuinfo = _read(Path("/proc/cpuinfo"))
    for key, name in _NAMES_ON_ARM.items():
        pattern = rf"^{name}\s*: *(\S+)"
        if line := re.search(pattern, cpuinfo, re.MULTILINE):
            info["cpu"].setdefault(key, line[1])
    return info


def anonymous_info() -> Document:
    """`machine_info` without the host name, and without the varying clock rate."""
    info = _full_info()
    cpu = {key: info["cpu"][key] for key in _STABLE_CPU_FACTS if key in info["cpu"]}
    return info | {"cpu": cpu, "node": "", "python_bits": sys.maxsize.bit_length() + 1}


def identity() -> Machine:
    """The lasting facts that pytest-benchmark's `machine_info` lacks.

    Call it after timing, since imports can change the GIL's state and Numba's settings.
    """
    settings = numba_settings()
    llvm = None
    target = None
    with contextlib.suppress(ImportError, OSError):
        binding = import_module("llvmlite.binding")
        llvm = ".".join(map(str, binding.llvm_version_info))
        target = settings.get("NUMBA_CPU_NAME") or binding.get_host_cpu_name()
    return Machine(
        usable_cores=usable_cores(),
        vector_features=_vector_features(),
        debug_build=_is_debug_build(),
        free_threaded=bool(sysconfig.get_config_var("Py_GIL_DISABLED")),
        optimised_build=_is_optimised(),
        gil=getattr(sys, "_is_gil_enabled", lambda: True)(),
        numpy=_installed_version("numpy"),
        numba=_installed_version("numba"),
        llvm=llvm,
        numba_target=target,
        numba_settings={name: _unless_a_path(text) for name, text in settings.items()},
    )


def _vector_features() -> list[str] | None:
    """The CPU's vector instruction sets, such as "avx2", or None if unknown."""
    flags = _full_info()["cpu"].get("flags")
    if not flags:
        return None
    # Linux and the CPU itself spell some differently, and both spellings are listed.
    spelt_alike = {flag.replace("avx512_", "avx512") for flag in flags}
    return sorted(flag for flag in spelt_alike if _VECTOR_FLAG.match(flag))


def _installed_version(package: str) -> str | None:
    try:
        return metadata.version(package)
    except metadata.PackageNotFoundError:
        return None


def _unless_a_path(text: str) -> str:
    if re.search(r"[\\/]", text):
        return "(a path)"
    return text


def _is_debug_build() -> bool:
    return hasattr(sys, "gettotalrefcount")


def _is_optimised() -> bool:
    """Whether Python was built with profile-guided optimisation."""
    names = ("CONFIG_ARGS", "PY_CORE_CFLAGS")
    flags = [sysconfig.get_config_var(name) for name in names]
    settings = " ".join(map(str, flags))
    if "--enable-optimizations" in settings or "-fprofile-use" in settings:
        return True
    # Debian optimises its Python in a second build, of which sysconfig knows nothing.
    is_the_systems = Path(sys.base_prefix) == Path("/usr")
    is_debian = Path("/etc/debian_version").exists()
    return is_the_systems and is_debian and not _is_debug_build()


def commit() -> Document:
    """The commit of monte itself, whatever the current folder is."""
    known = _commit_of_checkout() if (CHECKOUT / ".git").exists() else _commit_of_url()
    return {
        "id": known.get("id", "unversioned"),
        "dirty": known.get("dirty", False),
        "time": known.get("time"),
        "author_time": known.get("author_time"),
        "project": PROJECT,
        "branch": "(unknown)",
    }


def commit_here() -> Document:
    """The commit of the current folder, without its branch, whose name is private."""
    known = get_commit_info()
    return {"id": known.get("id", "unversioned"), "dirty": known.get("dirty", False)}


def _commit_of_checkout() -> Document:
    with contextlib.chdir(CHECKOUT):
        info: Document = get_commit_info()
    return info


def _commit_of_url() -> Document:
    """The commit that pip noted, if it installed monte from a git URL."""
    with contextlib.suppress(metadata.PackageNotFoundError, ValueError, KeyError):
        origin = metadata.distribution(PROJECT).read_text("direct_url.json") or "{}"
        return {"id": json.loads(origin)["vcs_info"]["commit_id"]}
    return {}


def usable_cores() -> float:
    """The cores that this process may run on, or its container's quota if less.

    loky.cpu_count() would round a quota up, and miss that of a nested control group.
    """
    cores = os.cpu_count() or 1
    if hasattr(os, "sched_getaffinity"):
        cores = len(os.sched_getaffinity(0))
    limits: list[float] = [cores]
    for text in _quotas():
        if quota := re.fullmatch(r"(\d+)\s+(\d+)\s*", text):  # "max" or -1 is no limit
            cpu_time, period = map(int, quota.groups())
            limits.append(round(cpu_time / period, 2))
    return min(limits)


def _quotas() -> list[str]:
    """The CPU quotas of control groups v2 and v1, each as "<CPU time> <period>".

    In v2, every group above our own limits us too. A missing file gives blank text.
    """
    membership = _read(Path("/proc/self/cgroup"))
    v2_line = re.search(r"^0::/(.*)", membership, re.MULTILINE)
    own_group = Path(v2_line[1] if v2_line else "")
    groups = [own_group, *own_group.parents]
    v2_quotas = [_read(CGROUP / group / "cpu.max") for group in groups]
    v1_cpu_time = _read(CGROUP / "cpu/cpu.cfs_quota_us")
    v1_period = _read(CGROUP / "cpu/cpu.cfs_period_us")
    return [*v2_quotas, f"{v1_cpu_time} {v1_period}"]


def conditions() -> Conditions:
    """How busy the machine is, and whether we are traced, just before timing."""
    load = None
    with contextlib.suppress(OSError, RuntimeError):  # Windows may lack its counter
        load = round(psutil.getloadavg()[0], 2)
    busy = round(psutil.cpu_percent(interval=0.1) / 100, 2)
    return Conditions(load, busy, _is_traced())


def _is_traced() -> bool:
    """Whether a debugger, profiler or coverage tool is watching this process."""
    if sys.gettrace() or sys.getprofile():
        return True
    monitoring = getattr(sys, "monitoring", None)  # Python 3.12 and newer
    if monitoring is None:
        return False
    return any(monitoring.get_tool(tool_id) for tool_id in _MONITORING_TOOL_IDS)


def _read(path: Path) -> str:
    try:
        return path.read_text()
    except OSError:
        return ""
