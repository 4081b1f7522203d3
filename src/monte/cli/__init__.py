"""The `monte` command: its start and its exit codes."""

import sys

BAD_INPUT, INTERRUPTED = 2, 130


def main() -> None:
    """Exit 1 is only ever a command's own finding. Whatever else goes wrong is 2."""
    try:
        from monte.system import streams

        streams.prepare()
        from monte.cli.app import app

        app(prog_name="monte")
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except Exception as error:
        from monte.cli.output import complain

        expected = isinstance(error, ValueError | OSError)
        complain(str(error) if expected else f"{type(error).__name__}: {error}")
        sys.exit(BAD_INPUT)
