"""What was fetched, and the readers that turn it into blocks of text."""
