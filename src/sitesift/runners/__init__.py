"""What keeps checks running: a loop in one process, or workers on a queue."""
