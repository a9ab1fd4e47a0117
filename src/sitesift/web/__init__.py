"""The web app and the REST API. Start at app.py."""
