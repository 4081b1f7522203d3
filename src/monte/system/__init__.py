"""Workers, pools, signals and safe writes: all that differs between systems."""
