"""Makes lines of an HTML page, and tells its own part from the site's frame."""
