"""Move watches in from files, and out as YAML."""

from sitesift.importers.exporting import export_watches
from sitesift.importers.importing import import_files
from sitesift.importers.report import Report

__all__ = ["Report", "export_watches", "import_files"]
