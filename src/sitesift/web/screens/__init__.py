"""One module for each screen: its routes, which call the monitor and fill a template."""
