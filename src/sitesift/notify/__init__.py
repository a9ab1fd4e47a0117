"""Tell people of changes: through Apprise, or a JSON webhook."""
