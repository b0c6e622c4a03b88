"""Helpers that know nothing of the web: errors, files, state, text and times."""
