"""Show pages and their changes. All text from a page is escaped or sanitised on its way out."""
