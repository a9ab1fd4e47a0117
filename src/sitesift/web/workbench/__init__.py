"""Make wrappers by hand from a few pages, and keep them under a name."""
