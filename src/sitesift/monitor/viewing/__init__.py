"""What the web app shows: pages and their files, comparisons, and values over time."""
