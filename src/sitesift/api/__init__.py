"""What `import sitesift` offers, apart from the monitor."""
