"""Small programs that run in other processes, some under a project's own Python."""

import os


def path_of(name: str) -> str:
    # Importing pathlib would add to each start-up that is timed.
    return os.path.join(__path__[0], f"{name}.py")  # noqa: PTH118
