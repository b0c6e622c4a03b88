"""Makes lines of JSON, XML and plain text."""
