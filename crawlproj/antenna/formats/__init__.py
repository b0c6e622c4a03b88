"""The files that antennas and feed readers exchange."""
