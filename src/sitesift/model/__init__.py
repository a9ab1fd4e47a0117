"""Plain values that every layer shares. Import from the modules: this file stays empty for start-up speed."""
