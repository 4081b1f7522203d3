"""The few of a project's pytest settings that a worker overrides."""

from __future__ import annotations

from collections.abc import Iterator

import pytest

from ...compat import benchmark_internals

# We do the saving and comparing, and nothing may keep a benchmark from running.
_SWITCHED_OFF = (
    "benchmark_autosave",
    "benchmark_compare",
    "benchmark_compare_fail",
    "benchmark_cprofile",
    "benchmark_histogram",
    "benchmark_json",
    "benchmark_save",
    "benchmark_skip",
)


class Settings:
    def __init__(self) -> None:
        benchmark_internals.leave_the_json_file_unopened()

    @pytest.hookimpl(hookwrapper=True)  # so it runs before even `tryfirst` hooks
    def pytest_load_initial_conftests(
        self, early_config: pytest.Config, args: list[str]
    ) -> Iterator[None]:
        """Switch off xdist and coverage, where they are installed."""
        if early_config.pluginmanager.hasplugin("xdist"):
            args.append("-n0")
        # pytest-cov starts before pytest reads `args` again, if this names anything.
        early_config.known_args_namespace.cov_source = []
        yield

    @pytest.hookimpl(tryfirst=True)
    def pytest_configure(self, config: pytest.Config) -> None:
        for option in _SWITCHED_OFF:
            setattr(config.option, option, None)
        config.addinivalue_line("markers", "visits: has no effect here")

    @pytest.hookimpl(optionalhook=True, tryfirst=True)
    def pytest_timeout_set_timer(self) -> bool:
        """Stop pytest-timeout's timer, which would count the other side's turns.

        We watch for hangs ourselves.
        """
        return True
