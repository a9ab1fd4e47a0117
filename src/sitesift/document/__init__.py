"""From bytes to segments, with a module for each format."""

from sitesift.document.reading import Document, check_scope, read, read_versions
from sitesift.document.segments import Block

__all__ = ["Block", "Document", "check_scope", "read", "read_versions"]
