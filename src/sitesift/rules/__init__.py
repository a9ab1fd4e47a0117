"""Decide without I/O: whether a change alerts, when to check next, and when to notify."""
