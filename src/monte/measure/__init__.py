"""Timing the tests of benchmarks/, and describing the machine. It knows no cards."""
