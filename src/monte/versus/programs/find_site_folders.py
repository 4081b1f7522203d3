"""A script that tells where the Python that runs it finds its packages."""

import json
import os
import site

if __name__ == "__main__":
    site_folders = site.getsitepackages()
    if site.ENABLE_USER_SITE:
        site_folders.insert(0, site.getusersitepackages())
    python_path = os.environ.get("PYTHONPATH", "").split(os.pathsep)
    print("\n" + json.dumps([site_folders, python_path]))
