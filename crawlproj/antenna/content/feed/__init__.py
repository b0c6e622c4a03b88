"""Reads RSS, Atom and JSON Feed, and knows their entries again."""
