"""Act for someone who comes over the web, and so must log in, sees no secret and will not wait long."""
