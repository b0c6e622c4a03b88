"""The page on which keepers manage their antennas. It needs the `admin` extra."""
