"""Load the suite's plugin, and end each run with our summary of its report."""

import pytest

pytest_plugins = ["monte.timing.plugin"]


@pytest.hookimpl(trylast=True)
def pytest_terminal_summary(
    terminalreporter: "pytest.TerminalReporter", config: pytest.Config
) -> None:
    from monte.reports import cautions, read, summary, terminal
    from monte.timing import plugin

    if config.option.collectonly:
        return
    report = read.parse(plugin.report_so_far(config), "this run")
    notes = cautions.about(report)
    if not report.rows:
        notes.append(plugin.why_nothing_was_timed(config))
    sections = summary.closing_summary(report) if report.rows else []
    terminalreporter.ensure_newline()
    terminalreporter.write(terminal.render(sections) + terminal.render_warnings(notes))
