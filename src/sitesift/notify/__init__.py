"""Send notifications through Apprise, or a JSON webhook."""
