"""Run checks: fetch, confirm, commit and deliver. One check starts at `checker.Checker.check`."""
