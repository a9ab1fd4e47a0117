"""Watch web pages and pull data out of them, with no selectors to write."""
