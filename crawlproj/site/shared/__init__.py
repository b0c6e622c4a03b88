"""One crawl that several workers share through Redis."""
