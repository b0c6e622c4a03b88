"""The files that say what an antenna watches."""
