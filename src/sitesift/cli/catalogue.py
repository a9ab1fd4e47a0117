"""Every command and where it lives, so that `--help` can list them without importing any."""

from typing import NamedTuple


class Entry(NamedTuple):
    path: str  # module:name, in this package
    summary: str


SECTIONS = {
    "Start": {
        "demo": Entry("demo:demo", "Take a guided tour, on a small site served on this machine."),
        "serve": Entry("serve:serve", "Run the web app, the API and the scheduler."),
    },
    "Compare and extract": {
        "diff": Entry("diff:diff", "Show what differs between two pages."),
        "learn": Entry("learn:learn", "Write a wrapper from example values, or from similar pages."),
        "extract": Entry("extract:extract", "Run a wrapper on pages and print a table."),
        "gather": Entry("gather:gather", "Follow an index page's items and print one table."),
        "wrapper": Entry("wrapper:wrapper", "Show or edit a wrapper."),
    },
    "Watch": {
        "add": Entry("watches:add", "Start watching pages."),
        "check": Entry("check:check", "Check the watches that are due, and send what is pending."),
        "list": Entry("inspect:list_watches", "List the watches."),
        "show": Entry("inspect:show", "Show one watch, and what it ignores."),
        "history": Entry("history:history", "List a watch's changes and versions."),
        "compare": Entry("history:compare", "Show what differs between two stored versions."),
        "evidence": Entry("history:evidence", "Write out a stored version, with its time and checksum."),
        "pin": Entry("history:pin", "Keep a version for good, and compare with it."),
        "edit": Entry("watches:edit", "Change a watch's options."),
        "unmask": Entry("watches:unmask", "Stop ignoring noise that a watch has learned."),
        "pause": Entry("watches:pause", "Stop checking watches for now."),
        "resume": Entry("watches:resume", "Check paused watches again."),
        "remove": Entry("watches:remove", "Delete watches and their history."),
        "defaults": Entry("defaults:defaults", "Set targets and ignores for a tag, or for everything."),
        "notify": Entry("notify:notify", "Send a test, or see what is undelivered."),
    },
    "Keep and move": {
        "import": Entry("transfer:import_file", "Bring in watches from a file or another tool."),
        "export": Entry("transfer:export", "Write the watches as YAML, or their history as a table."),
        "backup": Entry("maintenance:backup", "Copy everything into one file."),
        "restore": Entry("maintenance:restore", "Put a backup in the database's place."),
        "prune": Entry("maintenance:prune", "Drop old versions."),
        "copy-db": Entry("maintenance:copy_db", "Copy the database into another, such as PostgreSQL."),
        "doctor": Entry("doctor:doctor", "Check the database, the browser and the settings."),
        "worker": Entry("worker:worker", "Run one more checking process, on PostgreSQL."),
        "completion": Entry("completion:completion", "Print a script for shell completion."),
    },
}
COMMANDS = {name: entry for commands in SECTIONS.values() for name, entry in commands.items()}
