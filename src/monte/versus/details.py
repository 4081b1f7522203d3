"""What the tests said on the way. It may be private, so it is only for the terminal."""

from pathlib import Path

from monte.display.progress import tell
from monte.display.text import few
from monte.projects.sides import Side, has_content
from monte.versus.ledger import Ledger
from monte.versus.preparing import Versions

MOST_SHOWN = 10


def tell_details(ledger: Ledger, sides: list[Side]) -> None:
    warnings = [f"pytest warns: {warning}" for warning in ledger.warnings]
    failures = [f"{what}: {cause}" for what, cause in ledger.details.items()]
    for lines in (warnings, failures):
        for line in lines[:MOST_SHOWN]:
            tell(_as_the_user_has_it(line, sides))
        if len(lines) > MOST_SHOWN:
            tell(f"And {len(lines) - MOST_SHOWN} more like these.")


def tell_of_data(versions: Versions, errors: str, on_both_sides: bool = False) -> None:
    """If the errors name a file that was left out, or neither side could run a test."""
    given = [Path.cwd().resolve() / name for name in versions.data]
    left_out = {
        path.as_posix(): None
        for side in versions.sides
        for path in side.snapshot.left_out()
        if not any(map((side.snapshot.original / path).is_relative_to, given))
        and not has_content(side.snapshot.root / path)  # its build made that
    }
    mentioned = [path for path in left_out if Path(path).name in errors]
    visible = [path for path in left_out if not Path(path).name.startswith(".")]
    if likely := mentioned or (visible if on_both_sides else []):
        tell(
            f"A side gets nothing that git ignores, such as {few(likely)}. If a test "
            "needs such a file, name it with --data PATH."
        )


def _as_the_user_has_it(text: str, sides: list[Side]) -> str:
    for side in sides:
        text = text.replace(str(side.snapshot.root), str(side.snapshot.original))
    return text
