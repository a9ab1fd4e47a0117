"""One module for each screen: its routes, which call the service and render a template."""
