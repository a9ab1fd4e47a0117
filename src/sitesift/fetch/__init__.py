"""Bring pages in: over plain HTTP, as a browser would ask, or rendered in Chromium."""
