"""Print the requirements of one of the project's extras: list_extra.py NAME"""

import sys
import tomllib
from pathlib import Path

settings = Path(__file__).parents[1] / "pyproject.toml"
project = tomllib.loads(settings.read_text("utf-8"))["project"]
for requirement in project["optional-dependencies"][sys.argv[1]]:
    print(requirement)
