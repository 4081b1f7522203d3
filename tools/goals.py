"""Does a report meet the project's own goals for speed? For its developers.

    python tools/goals.py docs/data/report.json

The goals are set in test_peers.py and test_workers.py, and saved with their rows.
"""

import sys
from pathlib import Path

from monte.display import terminal
from monte.display.content import Section, Table
from monte.pages.parts.wording import rival_name, times, with_its_work
from monte.reports.model import Report
from monte.reports.read.load import load
from monte.stats.estimates import Estimate, ratio_within


def result(speedup: Estimate, goal: float) -> str:
    """It is met only if the whole interval reaches it."""
    low, high = speedup.interval()
    if low >= goal:
        return "met"
    if high < goal:
        return "missed"
    return "unsure"


def goals_table(report: Report) -> Table:
    lines = []
    for row in report.rows_of_kind("duel"):
        rival = row.info.rival  # a row that only serves as a rival has none
        if rival is None or rival.goal is None:
            continue
        goal = rival.goal
        speedup = ratio_within(row.rival_time, row.time)
        cells = {
            "timed": with_its_work(report, row),
            "against": rival_name(row),
            "speed-up": times(speedup),
            "goal": f"{goal:.3g}x {result(speedup, goal)}",
        }
        lines.append(cells)
    return Table.of_rows(lines, text_columns=2)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    table = goals_table(load(Path(sys.argv[1])))
    if not table.rows:
        sys.exit("This report has no goals. Make one with: monte bench --peers")
    print(terminal.render([Section("Goals", [table])]))
