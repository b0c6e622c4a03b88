"""Edits an antenna's configuration in place."""

from crawlproj.admin.editing.checks import check_fields
from crawlproj.admin.editing.config_file import ConfigFile
from crawlproj.admin.editing.model import ConfigEntry, Saved, Snapshot
from crawlproj.admin.editing.problems import Code, ConflictError, FieldError, Problem

__all__ = [
    "Code",
    "ConfigEntry",
    "ConfigFile",
    "ConflictError",
    "FieldError",
    "Problem",
    "Saved",
    "Snapshot",
    "check_fields",
]
