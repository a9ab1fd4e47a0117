"""One sitesift plug-in of each kind."""
