"""Every use of another library's private names, in one module for each library.

A library may move these in any release. tests/test_compat.py then says which one moved.
"""
