"""What other antennas report of our pages."""
