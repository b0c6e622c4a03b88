"""Notices of changes, by mail and webhook."""
