"""How a run ended, and which files it holds."""
