"""A test may fail for want of a file that git ignores, and that its side so lacks."""

from pathlib import Path

from monte.display.progress import tell
from monte.display.text import few
from monte.versus.preparing import Versions
from monte.versus.projects.sides import has_content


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
