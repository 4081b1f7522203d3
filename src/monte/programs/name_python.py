"""Says which Python runs it. Even Python 2 can, and so be told that it is too old."""

import platform
import sys
import sysconfig

if __name__ == "__main__":
    version = ".".join(platform.python_version_tuple()[:2])
    mark = "t" if sysconfig.get_config_var("Py_GIL_DISABLED") else ""
    sys.stdout.write("monte " + platform.python_implementation() + " " + version + mark)
