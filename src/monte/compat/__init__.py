"""Every use of another library's private names, in one module for each library.

A library may move these in any release. tests/compat/ then says which one moved.
"""
