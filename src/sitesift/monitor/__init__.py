"""Watches and their history. `service.Service` is the one way in, and `facade.Monitor` its public face."""
