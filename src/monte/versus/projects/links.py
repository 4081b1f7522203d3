"""No link may lead out of a snapshot, because a write would follow it."""

import os
import shutil
from pathlib import Path


def contain(snapshot: Path, original: Path) -> list[Path]:
    """Replace each link that leads out. Returns those that had to be left out.

    One into the original now leads to the same place in the snapshot. One to a file
    elsewhere becomes a copy. A folder elsewhere may be of any size, so it is copied
    only if the user asks for it.
    """
    left_out = []
    for link in [path for path in snapshot.rglob("*") if path.is_symlink()]:
        if destination_of(link).is_relative_to(snapshot):
            continue
        path = link.relative_to(snapshot)
        destination = destination_of(original / path.parent / link.readlink())
        link.unlink()
        if destination.is_relative_to(original):
            counterpart = snapshot / destination.relative_to(original)
            link.symlink_to(counterpart, destination.is_dir())
        elif destination.is_file():
            shutil.copy2(destination, link)
        else:
            left_out.append(path)
    return left_out


def destination_of(path: Path) -> Path:
    """Unlike Path.resolve, this does not mind links that go round in a circle."""
    return Path(os.path.realpath(path))
