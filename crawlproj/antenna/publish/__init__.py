"""The antenna's own page."""
