"""Edits an antenna's configuration in place."""

from crawlproj.admin.editing.checks import check_fields
from crawlproj.admin.editing.config_file import ConfigFile
from crawlproj.admin.editing.model import Entry, Saved, Snapshot
from crawlproj.admin.editing.problems import Code, ConflictError, FieldError, Problem

__all__ = [
    "Code",
    "ConfigFile",
    "ConflictError",
    "Entry",
    "FieldError",
    "Problem",
    "Saved",
    "Snapshot",
    "check_fields",
]
