"""What runs in the child process that times someone's pytest-benchmark tests.

That is their Python, from 3.9 on, where monte may be missing or be the very project
that is timed. So this package is loaded under another name, and imports relatively.
"""
