"""A small shop that changes from day to day, served on loopback, to try sitesift on."""
