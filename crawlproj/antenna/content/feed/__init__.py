"""Reads RSS, Atom and JSON Feed, and recognizes the entries that were seen before."""
