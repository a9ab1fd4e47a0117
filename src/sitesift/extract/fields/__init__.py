"""Wrappers that read one row from a page."""
