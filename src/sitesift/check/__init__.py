"""One check as a function of values: from fetched pages to changes, and from those to an outcome."""
