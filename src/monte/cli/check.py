"""`monte check`."""

from typing import TYPE_CHECKING, Annotated

import typer

from monte.backends import backend_names, load_backend, name_of, resolve_auto, why_unavailable
from monte.checking.loading import require_loadable
from monte.cli.options import Json, Seed, chosen_seed, parse_games
from monte.cli.output import emit_json, emit_sections, warn
from monte.display.progress import progress

if TYPE_CHECKING:
    from monte.checking.backends import Verdict
    from monte.display.document import Section

FAULTS_SHOWN = 4


def check(
    backend: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME", help="A built-in name or my_module:MyClass; repeatable. Default: all."
        ),
    ] = None,
    games: Annotated[
        str | None,
        typer.Option(metavar="N", help="For each backend and game. Default: what fits the time."),
    ] = None,
    seed: Seed = None,
    json: Json = False,
) -> None:
    """Test that the backends agree with the exact odds and each other."""
    count, seed = None if games is None else parse_games(games), chosen_seed(seed)
    from monte.checking import backends as agreement
    from monte.checking.significance import FALSE_ALARM

    skipped = {} if backend else {x: why for x in backend_names() if (why := why_unavailable(x))}
    warn([f"Skipped: {why}." for why in skipped.values()])
    names = [name_of(resolve_auto(x)) for x in backend or backend_names() if x not in skipped]
    for name in set(names) & set(backend_names()):
        load_backend(name)
    require_loadable(names)
    with progress("Checking", 1) as report:
        verdicts = agreement.check(names, count, seed, report)

    if json:
        results = [
            {
                "name": verdict.name,
                "agrees": verdict.agrees,
                "p_value": verdict.p_value,
                "games": {method: verdict.games(method) for method in agreement.METHODS},
                "smallest_bias": {how: verdict.smallest_bias(how) for how in agreement.METHODS},
                "faults": verdict.faults,
            }
            for verdict in verdicts
        ]
        facts = {"seed": seed, "false_alarm_rate": FALSE_ALARM, "skipped": skipped}
        emit_json(facts | {"backends": results})
    else:
        emit_sections(_sections(verdicts, seed, repeats=count is not None))
    raise typer.Exit(0 if all(verdict.agrees for verdict in verdicts) else 1)


def _sections(verdicts: list["Verdict"], seed: int, repeats: bool) -> list["Section"]:
    from monte.checking.backends import GAMES, METHODS
    from monte.checking.significance import FALSE_ALARM
    from monte.display.document import Section, Table
    from monte.display.numbers import number
    from monte.display.text import listed

    def cells(verdict: "Verdict", method: str) -> list[str]:
        bias = verdict.smallest_bias(method)
        return [f"{verdict.games(method):,}", number(100 * bias, 2) if bias else "-"]

    lines = [
        [v.name, "agrees" if v.agrees else "DISAGREES", *(x for m in METHODS for x in cells(v, m))]
        for v in verdicts
    ]
    headers = ["backend", "verdict", "by run()", "detectable", "by play()", "detectable"]
    notes = [
        f"The counts are games, of {len(GAMES)} kinds from one card to 120, played through each of "
        "a backend's two methods. Beside each is the smallest error in the puzzle's win rate, in "
        "percentage points, that would be caught nine times in ten.",
        f"Seed {seed}." + ("" if repeats else " With --games and --seed, a check repeats exactly."),
    ]
    sections = [Section("", [Table(headers, lines, 2), *notes])]
    wrong = [verdict for verdict in verdicts if not verdict.agrees]
    for verdict in wrong:
        first_faults, more = verdict.faults[:FAULTS_SHOWN], len(verdict.faults) - FAULTS_SHOWN
        blocks = [f"- {fault}" for fault in first_faults] + [f"- and {more} more (see --json)"] * (
            more > 0
        )
        sections.append(Section(f"What is off in {verdict.name}", [*blocks]))
    outcome = "All agree with the exact odds" + (" and with each other" * (len(verdicts) > 1))
    if wrong:
        outcome = f"Not in agreement: {listed([verdict.name for verdict in wrong])}"
    alarm = f"Correct backends fail this check at most {FALSE_ALARM:.1%} of the time."
    return [*sections, Section("", [f"{outcome}. {alarm}"])]
