"""Checks on feed settings and feed files."""
