"""Fresh processes, pools, signals and safe writes: all that differs between operating systems."""
