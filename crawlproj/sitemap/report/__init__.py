"""The HTML report: the items' findings by cause, each with what to do about it."""

from crawlproj.sitemap.report.contents import Report, report_of
from crawlproj.sitemap.report.page import render

__all__ = ["Report", "render", "report_of"]
