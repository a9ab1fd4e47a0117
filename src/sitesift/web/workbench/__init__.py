"""What the workbench of the Extract screen shows, and the steps that change it."""
