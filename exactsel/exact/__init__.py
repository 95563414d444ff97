"""Exact numbers: parse, sign and compare, round, print."""
