"""Render pages in Chromium, through Playwright."""
