"""Every command and where it lives, so that `--help` can list them without importing any."""

from typing import NamedTuple


class CommandEntry(NamedTuple):
    path: str  # module:name, in this package
    summary: str


SECTIONS = {
    "Start": {
        "demo": CommandEntry("demo:demo", "Take a guided tour, on a small site served on this machine."),
        "serve": CommandEntry("serve:serve", "Run the web app, the API and the scheduler."),
    },
    "Compare and extract": {
        "diff": CommandEntry("diff:diff", "Show what differs between two pages."),
        "learn": CommandEntry("learn:learn", "Write a wrapper from example values, or from similar pages."),
        "extract": CommandEntry("extract:extract", "Run a wrapper on pages and print a table."),
        "gather": CommandEntry("gather:gather", "Follow an index page's items and print one table."),
        "wrapper": CommandEntry("wrapper:wrapper", "Show or edit a wrapper."),
    },
    "Watch": {
        "add": CommandEntry("watches:add", "Start watching pages."),
        "check": CommandEntry("check:check", "Check the watches that are due, and send what is pending."),
        "list": CommandEntry("inspect:list_watches", "List the watches."),
        "show": CommandEntry("inspect:show", "Show one watch, and what it ignores."),
        "history": CommandEntry("history:history", "List a watch's changes and versions."),
        "compare": CommandEntry("history:compare", "Show what differs between two stored versions."),
        "evidence": CommandEntry(
            "history:evidence", "Write out a stored version, with its time and checksum."
        ),
        "pin": CommandEntry("history:pin", "Keep a version for good, and compare with it."),
        "edit": CommandEntry("watches:edit", "Change a watch's options."),
        "unmask": CommandEntry("watches:unmask", "Stop ignoring noise that a watch has learned."),
        "pause": CommandEntry("watches:pause", "Stop checking watches for now."),
        "resume": CommandEntry("watches:resume", "Check paused watches again."),
        "remove": CommandEntry("watches:remove", "Delete watches and their history."),
        "defaults": CommandEntry(
            "defaults:defaults", "Set targets and ignores for a tag, or for everything."
        ),
        "notify": CommandEntry("notify:notify", "Send a test, or see what is undelivered."),
    },
    "Keep and move": {
        "import": CommandEntry("transfer:import_file", "Bring in watches from a file or another tool."),
        "export": CommandEntry("transfer:export", "Write the watches as YAML, or their history as a table."),
        "backup": CommandEntry("maintenance:backup", "Copy everything into one file."),
        "restore": CommandEntry("maintenance:restore", "Put a backup in the database's place."),
        "prune": CommandEntry("maintenance:prune", "Drop old versions."),
        "copy-db": CommandEntry("maintenance:copy_db", "Copy the database into another, such as PostgreSQL."),
        "doctor": CommandEntry("doctor:doctor", "Check the database, the browser and the settings."),
        "worker": CommandEntry("worker:worker", "Run one more checking process, on PostgreSQL."),
        "completion": CommandEntry("completion:completion", "Print a script for shell completion."),
    },
}
COMMANDS = {name: entry for commands in SECTIONS.values() for name, entry in commands.items()}
