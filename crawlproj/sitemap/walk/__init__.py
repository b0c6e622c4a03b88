"""Follows a site's links and records what each URL gave."""
