"""Extraction on further cores, for a crawl whose pages arrive faster than one core reads them."""
