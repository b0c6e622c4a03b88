"""What a sitemap lists, and its files."""
