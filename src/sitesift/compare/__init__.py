"""Find, sift, sum up and show the changes between two documents."""
