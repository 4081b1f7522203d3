"""Keeping a port right: an assertion for your own tests, like numpy.testing's."""

from monte.racing.assertion import assert_agree

__all__ = ["assert_agree"]
