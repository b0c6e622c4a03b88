"""What runs inside Scrapyd itself."""
