"""Decides whether one page has changed."""
