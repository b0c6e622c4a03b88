"""Trains and measures the model of the `blocks` engine. Not part of the installed package."""
