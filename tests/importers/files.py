"""Files as other tools write them."""

import hashlib
import json
import sqlite3
import zipfile
from contextlib import closing
from io import BytesIO

import brotli
import xlsxwriter

URL = "https://example.com/tea"
DAY = 86_400
START = 1_700_000_000


def zipped(members):
    buffer = BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, value in members.items():
            archive.writestr(name, json.dumps(value) if isinstance(value, dict) else value)
    return buffer.getvalue()


def backup_members(watch, *, texts=(), tags=None, application=None, requests=None, old=False):
    """Of a changedetection.io backup with the one watch "w"."""
    watch = {"url": URL, "time_between_check_use_default": True} | watch
    settings = {
        "application": dict(application or {}),
        "requests": {"time_between_check": {"hours": 3, "days": None}} | (requests or {}),
    }
    members, index = {}, ""
    for day, text in enumerate(texts):
        name = f"{hashlib.md5(text.encode()).hexdigest()}.txt" + ".br" * (len(text) > 20)
        members[f"w/{name}"] = brotli.compress(text.encode()) if name.endswith(".br") else text
        index += f"{START + day * DAY},{'/datastore/w/' * old}{name}\n"
    members["w/history.txt"] = index
    if old:
        settings["application"]["tags"] = tags or {}
        return members | {"url-watches.json": {"watching": {"w": watch}, "settings": settings}}
    members |= {f"{key}/tag.json": tag for key, tag in (tags or {}).items()}
    return members | {"changedetection.json": {"settings": settings}, "w/watch.json": watch}


def backup(watch, **parts):
    return zipped(backup_members(watch, **parts))


def cache(rows):
    """urlwatch's, from (address, text, tries) in order of time."""
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute(
            "CREATE TABLE CacheEntry (id INTEGER PRIMARY KEY, guid, timestamp, data, tries, etag)"
        )
        for day, (address, text, tries) in enumerate(rows):
            values = hashlib.sha1(address.encode()).hexdigest(), START + day * DAY, text, tries
            database.execute("INSERT INTO CacheEntry VALUES (NULL, ?, ?, ?, ?, NULL)", values)
        database.commit()
        return database.serialize()


def workbook(fill):
    buffer = BytesIO()
    with xlsxwriter.Workbook(buffer, {"in_memory": True}) as book:
        fill(book.add_worksheet("Shops"))
    return buffer.getvalue()


def distill(config=None, **monitor):
    schedule = json.dumps({"type": "INTERVAL", "params": {"interval": 5400}})
    usual = {"name": "Tea", "uri": URL, "state": 40, "content_type": 2, "schedule": schedule}
    return json.dumps({"data": [usual | {"config": json.dumps(config or {})} | monitor]})
