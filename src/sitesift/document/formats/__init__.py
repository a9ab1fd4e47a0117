"""A module for each format, whose `read(source, scope)` gives its segments."""
