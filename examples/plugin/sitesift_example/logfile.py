"""Append each event to a file, as a line of JSON. It writes files, so it is not `web_safe`."""

import json
from pathlib import Path

from sitesift.plugins import Notification, TargetPlugin


class LogFile(TargetPlugin):
    def __init__(self, url: str) -> None:
        self.path = Path(url.partition("://")[2])
        if not self.path.is_absolute():
            raise ValueError("give the file's whole path, as in logfile:///var/log/changes.jsonl")

    def send(self, notification: Notification) -> None:
        with self.path.open("a", encoding="utf-8") as file:
            file.writelines(f"{json.dumps(event)}\n" for event in notification.events)
