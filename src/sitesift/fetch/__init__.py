"""Fetch pages: over plain HTTP, with a browser's TLS fingerprint, or rendered in Chromium."""
