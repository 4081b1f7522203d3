"""What the machine is, what state it is in, and nothing about whose it is."""

import contextlib
import getpass
import json
import os
import platform
import re
import sys
import sysconfig
from functools import cache
from importlib import import_module, metadata
from pathlib import Path
from typing import Any

import psutil
from pytest_benchmark.plugin import pytest_benchmark_generate_machine_info
from pytest_benchmark.utils import get_commit_info

from monte.schema import Conditions, Machine
from monte.system.numba_settings import numba_settings

PROJECT = "three-deck-monte"
CHECKOUT = Path(__file__).resolve().parents[3]
CGROUP = Path("/sys/fs/cgroup")
_STABLE_CPU_FACTS = ("arch", "bits", "count", "brand_raw", "vendor_id_raw", "family", "model")
_VECTOR_FLAG = re.compile(r"s?sse[2-4]|avx|fma|neon|asimd|sve")


@cache
def stock_info() -> dict[str, Any]:
    """pytest-benchmark's own facts, which take a while to gather."""
    info: dict[str, Any] = pytest_benchmark_generate_machine_info()
    cpuinfo = _read(Path("/proc/cpuinfo"))
    for key, on_arm in (("family", "CPU implementer"), ("model", "CPU part")):
        if found := re.search(rf"^{on_arm}\s*: *(\S+)", cpuinfo, re.MULTILINE):
            info["cpu"].setdefault(key, found[1])
    return info


def anonymous_info() -> dict[str, Any]:
    """Those facts without the host name, and without the clock rate, which varies."""
    info = stock_info()
    cpu = {key: info["cpu"][key] for key in _STABLE_CPU_FACTS if key in info["cpu"]}
    return info | {"cpu": cpu, "node": ""}


def scrub(text: str) -> str:
    """An error message without its folders, user name or host name."""
    folder = r"""[^\\/\n]*[^\\/\s'"(][\\/]+"""  # it may hold spaces, but does not end in one
    text = re.sub(rf"(?<![\w.])(?:[A-Za-z]:)?[\\/]+(?!\s)(?:{folder})+", "", text)
    names = [platform.node()]
    with contextlib.suppress(KeyError, OSError):
        names.append(getpass.getuser())
    for name in filter(None, names):
        text = re.sub(rf"(?<![\w-]){re.escape(name)}(?![\w-])", "...", text)
    return text


def identity() -> Machine:
    """The lasting facts that `machine_info` lacks, once the contenders have been imported."""
    # Linux and the CPU itself spell some flags differently, and both spellings are listed.
    flags = {x.replace("avx512_", "avx512") for x in stock_info()["cpu"].get("flags") or ()}
    llvm, target, settings = None, None, numba_settings()
    with contextlib.suppress(ImportError, OSError):
        binding = import_module("llvmlite.binding")
        llvm = ".".join(map(str, binding.llvm_version_info))
        target = settings.get("NUMBA_CPU_NAME") or binding.get_host_cpu_name()
    return Machine(
        usable_cores=usable_cores(),
        vector_features=sorted(filter(_VECTOR_FLAG.match, flags)) if flags else None,
        debug_build=hasattr(sys, "gettotalrefcount"),
        free_threaded=bool(sysconfig.get_config_var("Py_GIL_DISABLED")),
        optimised_build=_is_optimised(),
        gil=getattr(sys, "_is_gil_enabled", lambda: True)(),  # an import can turn it back on
        numpy=metadata.version("numpy"),
        numba=next((found.version for found in metadata.distributions(name="numba")), None),
        llvm=llvm,
        numba_target=target,
        numba_settings={k: re.sub(r".*[\\/].*", "(a path)", x) for k, x in settings.items()},
    )


def commit() -> dict[str, Any]:
    """Our own commit, from a checkout or a git URL. The current folder's is somebody else's."""
    found: dict[str, Any] = {}
    if (CHECKOUT / ".git").exists():
        with contextlib.chdir(CHECKOUT):
            found = get_commit_info()
    else:
        with contextlib.suppress(metadata.PackageNotFoundError, ValueError, KeyError):
            origin = metadata.distribution(PROJECT).read_text("direct_url.json") or "{}"
            found = {"id": json.loads(origin)["vcs_info"]["commit_id"]}
    facts = {"id": "unversioned", "dirty": False, "time": None, "author_time": None}
    facts = {key: found.get(key, default) for key, default in facts.items()}
    return facts | {"project": PROJECT, "branch": "(unknown)"}


def _is_optimised() -> bool:
    """Whether Python was built with profile-guided optimisation."""
    names = ("CONFIG_ARGS", "PY_CORE_CFLAGS")
    settings = " ".join(str(sysconfig.get_config_var(name)) for name in names)
    # Debian optimises its interpreter in a second build, of which sysconfig knows nothing.
    debian = Path(sys.base_prefix) == Path("/usr") and Path("/etc/debian_version").exists()
    asked = "--enable-optimizations" in settings or "-fprofile-use" in settings
    return asked or (debian and not hasattr(sys, "gettotalrefcount"))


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


def conditions() -> Conditions:
    """The passing state, just before timing starts."""
    load = None
    with contextlib.suppress(OSError, RuntimeError):  # Windows may lack the counter behind it
        load = round(psutil.getloadavg()[0], 2)
    return Conditions(load, round(psutil.cpu_percent(0.1) / 100, 2), _is_traced())


def _is_traced() -> bool:
    monitoring = getattr(sys, "monitoring", None)  # Python 3.12 and newer
    tools = [monitoring.get_tool(i) for i in range(6)] if monitoring else []
    return bool(sys.gettrace() or sys.getprofile() or any(tools))


def _read(path: Path) -> str:
    try:
        return path.read_text()
    except OSError:
        return ""
