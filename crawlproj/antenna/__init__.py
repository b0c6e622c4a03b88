"""The antenna's rules and file formats, free of any crawler."""

from crawlproj.antenna.dates.finding import FoundTime, find_time

__all__ = ["FoundTime", "find_time"]
