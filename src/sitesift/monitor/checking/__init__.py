"""One check, from the fetch to the commit. Start reading at `checker.Checker.check`."""
