"""What `import sitesift` offers."""
