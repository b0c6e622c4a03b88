"""Masks what changes by itself in a text: clocks, ages and visitor counters."""
