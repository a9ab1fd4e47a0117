"""From bytes to segments, with a module for each format."""
