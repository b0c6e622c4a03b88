"""Finds the time that a line of text states."""
