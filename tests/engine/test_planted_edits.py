"""One small edit, planted at random, alerts however the page is watched and whatever noise it has."""

import itertools
import random
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest

from sitesift import learn
from tests.sites import Response

START = datetime(2026, 3, 2, 9, 37, tzinfo=UTC)
PLACES = ["Bath", "Derby", "Ely", "Frome", "Hull", "Leeds", "Luton", "Ripon", "Rye", "Truro", "Wells", "York"]
ADVERTS = ["Sail the fjords this June", "Two sofas for the price of one", "Learn the cello at home"]
TERMS = ["in the last {} hours", "in {} days", "for {} months", "at {}.50 EUR", "by {} people"]


class Noticeboard:
    """Two lists of notices. Each notice has a figure, a verb and a date, and each check is a day later."""

    def __init__(self, seed, noisy):
        self.dice, self.noisy, self.day = random.Random(seed), noisy, 0
        self.visits, self.adverts = itertools.count(9000, 7), itertools.cycle(ADVERTS)
        self.notices = [
            {"place": place, "list": "Open" if at < 6 else "Closed", "term": self.dice.choice(TERMS)}
            | {"figure": self.dice.randrange(12, 60), "verb": "are", "date": -9}
            for at, place in enumerate(self.dice.sample(PLACES, len(PLACES)))
        ]

    def text(self, notice):
        date = START + timedelta(notice["date"])
        term = notice["term"].format(notice["figure"])
        return f"Permits {notice['verb']} issued {term}, until {date.day} {date:%B}."

    def __call__(self, request=None):
        now = START + timedelta(days=self.day, minutes=3 * self.day)
        noise = [
            f"<p>Page generated {now:%d %B %Y, %H:%M:%S}. Opened {self.day + 2} days ago.</p>",
            f"<p class=visits>{next(self.visits)} visits</p>",
            f"<div><p>{next(self.adverts)}</p></div>",
        ]
        clock, counter, advert = noise if self.noisy else [""] * 3
        lists = (f"<h2>{name}</h2><ul>{self.items(name)}</ul>" for name in ("Open", "Closed"))
        page = f"""<!doctype html><html><head><title>Permits</title></head><body>
        <nav><a href="#top">Top</a></nav><main><h1>Permits</h1>{clock}
        <div id=board>{counter}{advert.join(lists)}</div></main>
        <footer>Town services</footer></body></html>"""
        return Response(page, headers={"Date": format_datetime(now, usegmt=True)})

    def items(self, name):
        listed = (notice for notice in self.notices if notice["list"] == name)
        return "".join(f"<li><b>{one['place']}</b> <span>{self.text(one)}</span></li>" for one in listed)

    def digit(self, notice):
        notice["figure"] += self.dice.choice([-1, 1])

    def negation(self, notice):
        notice["verb"] = "are not"

    def date(self, notice):
        """To the day of the next check, so that doing it twice looks like a clock."""
        notice["date"] = self.day + 1

    def move(self, notice):
        notice["list"] = "Open" if notice["list"] == "Closed" else "Closed"

    def removal(self, notice):
        self.notices.remove(notice)

    def records(self):
        examples = [{"place": one["place"], "rule": self.text(one)} for one in self.notices[::6]]
        return learn(self().body, examples)


WAYS = {
    "whole page": lambda board: {},
    "main content": lambda board: {"main_content": True},
    "selector": lambda board: {"select": "#board"},
    "XPath": lambda board: {"select": "//h2 | //ul"},
    "ignores": lambda board: {"ignore": "nav", "ignore_text": "Town services", "ignore_regex": r"\d+ visits"},
    "filter": lambda board: {"filters": "drop:^Top$"},
    "rule": lambda board: {"when": "not contains 'cancelled'"},
    "site": lambda board: {"site": True},
    "records": lambda board: {"wrapper": board.records()},
    "field": lambda board: {"fields": {"rule": board.text(board.notices[3])}},
}


@pytest.fixture
def database(tmp_path):
    return tmp_path / "sitesift.db"


@pytest.mark.parametrize("noisy", [False, True], ids=["still", "noisy"])
@pytest.mark.parametrize("way", WAYS)
def test_each_planted_edit_alerts_and_nothing_else_does(watched, way, noisy):
    board = Noticeboard(f"{way} {noisy}", noisy)
    watched.serve(board)
    watched.start(**WAYS[way](board))
    target = board.notices[3] if way == "field" else board.dice.choice(board.notices)
    # A field or a record is the same wherever it stands.
    moves = [] if way in ("field", "records") else [board.move]
    edits = board.dice.sample([board.digit, board.negation, *moves], 2 + len(moves))

    for edit in [None, *edits, None, board.date, board.date, None, board.removal, None]:
        if edit:
            edit(target)
        board.day += 1
        sent = len(watched.hook.messages)
        watched.check()
        assert len(watched.hook.messages) - sent == bool(edit), (edit, watched.hook.messages[sent:])
