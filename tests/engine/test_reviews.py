"""Alerts that a language model reads, from the check to the message."""

import asyncio
import json
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import timedelta

import pytest

from sitesift.blocking import wait_for
from sitesift.engine.reviews import MAX_REQUESTS_AT_ONCE, STOPPED, longest_review
from sitesift.llm.circuit_breaker import MAX_FAILURES_IN_A_ROW, PAUSE
from sitesift.model.history import EventType
from sitesift.model.options import WatchOptions
from sitesift.runners.loops import log_result
from sitesift.service import Service
from sitesift.service.internal import store_of
from sitesift.store.schema import versions
from tests import lists
from tests.chat import DOES_NOT_FIT, FITS, KEY, SUMMARY
from tests.runners.processes import wait_until
from tests.shop import Hook, teapot
from tests.sites import Response

REFUNDS = "<h2>Returns</h2><p>Refunds take 30 days.</p>"
ADDRESS = "<p>Find us in Mill Lane.</p>"


class Shop:
    """Watches with a webhook, on pages that all show the same."""

    def __init__(self, service, site):
        self.service, self.site, self.hook = service, site, Hook(site)
        site.fallback = teapot()

    def start(self, *paths, **options):
        options = WatchOptions.from_json({"notify": self.hook.url} | options)
        added = self.service.watches.add(map(self.site.url, paths or ["/teapot"]), options)
        self.check(*(watches := [each.watch for each in added]))
        return watches

    def check(self, *watches, **page):
        if page:
            self.site.fallback = teapot(**page)
        return list(self.service.check(self.service.to_check(watches, everything=True)))

    def configure(self, **settings):
        service = self.service
        self.service = Service(store_of(service), replace(service.settings, **settings), service.clock)

    def deliver(self, **flags):
        return wait_for(self.service.notifications.deliver(**flags))

    @property
    def changes(self):
        return self.service.events.search(types=[EventType.CHANGED])


@pytest.fixture
def shop(chat, site, clock):
    with Service.open(clock=clock) as service:
        yield Shop(service, site)


@pytest.fixture
def shop_anywhere(chat, site, clock, database):
    with Service.open(database, clock=clock) as service:
        yield Shop(service, site)


def test_a_watch_that_asks_for_nothing_never_reaches_the_model(shop, chat):
    shop.start()
    [result] = shop.check(below=REFUNDS)
    assert (result.alert, result.llm, chat.bodies) == (True, None, [])


def test_one_answer_serves_every_target_and_every_retry(shop_anywhere, chat, site):
    shop, posted = shop_anywhere, []
    site["/json"] = lambda request: posted.append(json.loads(request.body)) or ""
    shop.start(summarize=True, notify=[shop.hook.url, site.url("/json")])
    shop.hook.status = 500
    [result] = shop.check(below=REFUNDS)
    shop.hook.status = 200
    shop.deliver(waiting_too=True)

    [message] = shop.hook.messages
    assert message.index(f"Language model’s summary: {SUMMARY}") < message.index("+ Refunds take 30 days.")
    assert SUMMARY not in shop.hook.titles()[0]
    told = {"summary": SUMMARY, "set_aside": False, "reason": None, "error": None}
    assert posted[0]["events"][0]["llm"] == result.to_json()["llm"] == shop.changes[0].llm.to_json() == told
    assert len(chat.bodies) == 1


@pytest.mark.parametrize("has_target", [True, False])
def test_a_change_about_something_else_stays_in_the_timeline_and_is_no_alert(shop_anywhere, has_target):
    shop = shop_anywhere
    shop.start(about="refunds", **{} if has_target else {"notify": ()})
    [result] = shop.check(below=ADDRESS)
    [event] = shop.changes
    assert (result.status, result.alert, event.alert) == ("changed", False, False)
    assert (event.llm.set_aside, event.llm.reason, event.llm.summary) == (True, DOES_NOT_FIT["reason"], None)
    assert shop.service.events.count_unread() == shop.service.notifications.count() == 0

    assert shop.check(below=ADDRESS + REFUNDS)[0].alert
    assert (shop.service.events.count_unread(), len(shop.hook.messages)) == (1, has_target)


def test_only_the_changed_blocks_and_their_headings_are_sent(shop, chat, site):
    site.fallback = teapot(below=REFUNDS)
    shop.start("/teapot?token=s3cr3tT0ken99", about="refunds", name="Private", headers={"X-Login": "hunter2"})
    shop.check(below=REFUNDS.replace("30", "60") + "<p>See ?token=s3cr3tT0ken99 or https://pay.example/a</p>")
    assert chat.blocks == [
        {"heading": "Returns", "edited": "Refunds take [-30-]{+60+} days."},
        {"heading": "Returns", "added": "See ?token=(hidden) or (a link)"},
    ]
    [request] = chat.site.requests
    for private in ("s3cr3t", "hunter2", "Private", str(site.port), "teapot", "Postage"):
        assert private not in f"{request.body}{request.headers}"
    assert request.headers["authorization"] == f"Bearer {KEY}"


@pytest.mark.parametrize(
    "answer", ["No.", {"relevant": "maybe"}, Response("<h1>Welcome</h1>"), Response("", 503)], ids=str
)
def test_nonsense_or_an_error_sends_the_plain_alert(shop, chat, answer):
    shop.start("/plain", name="Teapot")
    shop.start("/asked", name="Teapot", about="refunds", summarize=True)
    chat.answer = answer
    assert all(result.alert for result in shop.check(below=ADDRESS))
    assert len({message.replace("/asked", "/plain") for message in shop.hook.messages}) == 1
    assert len(shop.hook.messages) == 2
    assert [bool(event.llm.error) for event in shop.changes if event.llm] == [True]


def test_with_no_model_it_alerts_plainly_and_says_why(shop, caplog):
    shop.configure(llm_url="")
    shop.start(about="refunds")
    [result] = shop.check(below=ADDRESS)
    assert (result.alert, len(shop.hook.messages)) == (True, 1)
    assert "SITESIFT_LLM_URL" in result.llm.error
    wait_for(log_result(result))  # As the scheduler and the workers do.
    assert caplog.text.count("SITESIFT_LLM_URL") == 1


def test_a_model_that_hangs_costs_one_time_limit_for_many_alerts(shop, chat):
    shop.configure(llm_timeout=1.0)
    shop.start(*(f"/{number}" for number in range(12)), about="refunds")
    chat.may_answer.clear()
    results = shop.check(below=ADDRESS)
    assert all(result.alert and "SITESIFT_LLM_TIMEOUT" in result.llm.error for result in results)
    assert len(shop.hook.messages) == 12
    assert len(chat.bodies) <= MAX_REQUESTS_AT_ONCE


def test_a_model_that_keeps_failing_is_left_alone_by_later_runs_too(shop, chat, clock):
    shop.start(*(f"/{number}" for number in range(12)), about="refunds")
    chat.answer = Response("", 500)
    assert all(result.alert for result in shop.check(below=ADDRESS))
    assert all(result.alert for result in shop.check(below=""))
    assert len(chat.bodies) < MAX_FAILURES_IN_A_ROW + MAX_REQUESTS_AT_ONCE
    chat.answer = None
    clock.offset += PAUSE
    assert not any(result.alert for result in shop.check(below=ADDRESS))


def test_a_check_that_is_cancelled_lets_the_plain_alert_go_at_once(shop_anywhere, chat, site):
    shop = shop_anywhere
    watches = shop.start(about="refunds")
    site.fallback = teapot(below=ADDRESS)
    chat.may_answer.clear()

    async def cancel_a_check():
        checking = asyncio.ensure_future(anext(shop.service.checking(shop.service.to_check(watches))))
        assert await asyncio.to_thread(chat.asked.wait, 30)
        checking.cancel()
        await asyncio.wait([checking])

    wait_for(cancel_a_check())
    shop.deliver()
    wait_until(lambda: shop.hook.messages)
    [event] = shop.changes
    assert (event.alert, event.llm.error, len(shop.hook.messages)) == (True, STOPPED, 1)


def test_an_alert_follows_a_corrected_target_while_the_model_reads(shop_anywhere, chat, site):
    shop, gone = shop_anywhere, Hook(site, "/gone")
    wrong, right = (shop.hook.url.replace("//", f"//me:{password}@") for password in ("wrong", "right"))
    [watch] = shop.start(summarize=True, notify=[wrong, gone.url])
    chat.may_answer.clear()
    with ThreadPoolExecutor() as threads:
        checked = threads.submit(shop.check, below=REFUNDS)
        assert chat.asked.wait(30)
        shop.service.watches.edit(watch, None, {"notify": [right]})
        assert shop.deliver(waiting_too=True, held_too=True) == 0
        chat.may_answer.set()
        checked.result()
    [message] = shop.hook.messages
    assert (SUMMARY in message, gone.messages, shop.service.notifications.count()) == (True, [], 0)


def test_the_model_reads_all_that_a_rule_on_size_has_added_up(shop, chat):
    shop.start(about="refunds", when="size >= 8 words")
    assert not shop.check(below=REFUNDS)[0].alert
    assert chat.bodies == []
    assert shop.check(below=REFUNDS + ADDRESS)[0].alert
    assert [block["added"] for block in chat.blocks] == [
        "Find us in Mill Lane.",
        "Returns",
        "Refunds take 30 days.",
    ]


def test_the_model_reads_the_steps_that_a_rule_on_a_field_has_added_up(shop, chat):
    shop.start(
        about="prices",
        fields={"price": "24.50", "stock": "In stock"},
        when="price drops 10% or stock changes",
    )
    assert not shop.check(price="23.50")[0].alert
    shop.check(price="23.50", stock="Few left")
    assert chat.blocks == [
        {"heading": "stock", "before": "In stock", "after": "Few left"},
        {"heading": "price", "before": "24.50", "after": "23.50"},
    ]


def test_a_row_that_is_set_aside_leaves_the_small_steps_of_the_others(shop, chat, site):
    def check(**prices):
        site.fallback = lists.shop(
            **{"Jug": "100.00", "Pan": "100.00", "Cup": "5.00", "Mug": "6.00"} | prices
        )
        return shop.check()

    check()
    chat.answer = lambda body: FITS if "Jug" in body["messages"][-1]["content"] else DOES_NOT_FIT
    shop.start(about="jugs", items=True, when="price drops 10%")
    assert not check(Jug="94.00")[0].alert
    assert check(Jug="94.00", Pan="80.00")[0].llm.set_aside
    assert check(Jug="88.00", Pan="80.00")[0].alert
    assert not check(Jug="87.00", Pan="79.00")[0].llm


def test_a_change_that_a_damaged_baseline_hides_is_never_set_aside(shop, chat):
    shop.start(about="refunds")
    with store_of(shop.service).database.writing() as connection:
        connection.execute(versions.update().values(packed=b"damaged"))
    with Service.open() as shop.service:  # It has no copy in its cache.
        [result] = shop.check(below=REFUNDS)
    assert (result.alert, "may have changed" in shop.hook.messages[0], chat.bodies) == (True, True, [])


def test_while_the_model_reads_only_its_own_alert_waits(shop_anywhere, chat):
    shop = shop_anywhere
    shop.start("/asked", name="Asked", about="refunds")
    shop.start("/plain", name="Plain")
    chat.may_answer.clear()
    with ThreadPoolExecutor() as threads:
        checked = threads.submit(shop.check, below=ADDRESS)
        wait_until(lambda: len(shop.changes) == 2 and chat.asked.is_set())
        shop.deliver(waiting_too=True, held_too=True)
        wait_until(lambda: shop.hook.messages)
        alerts = shop.service.events.with_watches(shop.changes)
        assert [watch.name for _, watch in shop.service.reviews.settled(alerts)] == ["Plain"]
        stale = next(event for event, watch in alerts if watch.name == "Asked")
        chat.may_answer.set()
        checked.result()
    assert [title.partition(":")[0] for title in shop.hook.titles()] == ["Plain"]
    store_of(shop.service).events.note_details(stale)  # As a screen does, which had read it meanwhile.
    assert shop.service.events.get(stale.id).llm.set_aside


def test_if_the_asking_process_stalls_the_plain_alert_goes_out_and_stands(shop_anywhere, chat, clock):
    shop = shop_anywhere
    shop.start(about="refunds")
    chat.may_answer.clear()
    with ThreadPoolExecutor() as threads:
        checked = threads.submit(shop.check, below=ADDRESS)
        assert chat.asked.wait(30)
        assert shop.deliver() == 0
        clock.offset += longest_review(shop.service.settings)
        shop.deliver()
        wait_until(lambda: shop.hook.messages)
        chat.may_answer.set()
        [result] = checked.result()
    [event] = shop.changes
    assert (result.alert, event.alert, event.llm, len(shop.hook.messages)) == (True, True, None, 1)


def test_a_watch_may_be_edited_or_removed_while_the_model_reads(shop_anywhere, chat):
    shop = shop_anywhere
    edited, removed = shop.start("/edited", "/removed", summarize=True)
    chat.may_answer.clear()
    with ThreadPoolExecutor() as threads:
        checked = threads.submit(shop.check, below=REFUNDS)
        wait_until(lambda: len(chat.bodies) == 2)
        shop.service.watches.edit(edited, None, {"template": "Note\n{{ llm_summary }}"})
        shop.service.watches.remove([removed])
        assert shop.deliver() == 0
        chat.may_answer.set()
        checked.result()
    [message] = shop.hook.messages
    assert (message.splitlines()[0], message.splitlines()[-1]) == ("Note", SUMMARY)


def test_the_budget_is_shared_through_the_database_and_begins_again_each_day(shop_anywhere, chat, clock):
    shop = shop_anywhere
    clock.offset = clock().replace(hour=12) - clock()
    shop.configure(llm_daily_requests=3)
    watches = shop.start(*(f"/{number}" for number in range(6)), about="refunds")
    shop.site.fallback = teapot(below=ADDRESS)
    with ThreadPoolExecutor(6) as threads:
        results = [result for [result] in threads.map(shop.check, watches)]
    assert (len(chat.bodies), sum(result.alert for result in results), len(shop.hook.messages)) == (3, 3, 3)
    assert all("SITESIFT_LLM_DAILY_REQUESTS" in result.llm.error for result in results if result.alert)
    clock.offset += timedelta(days=1)
    assert not shop.check(watches[0], below="")[0].alert


@pytest.mark.parametrize("summarize", [True, False])
def test_a_change_that_does_not_fit_the_request_is_never_set_aside(shop, chat, summarize):
    shop.start(about="refunds", summarize=summarize)
    [result] = shop.check(below="".join(f"<p>Shop {n} is in {'Mill Lane ' * 40}</p>" for n in range(40)))
    assert (result.alert, bool(result.llm.summary), len(chat.bodies)) == (True, summarize, summarize)
    assert "all of this change" in result.llm.error
    assert all(len(request.body) < 10_000 for request in chat.site.requests)


def test_a_digest_has_the_sentences_and_lacks_what_was_set_aside(shop):
    shop.service.defaults.edit(about="refunds", summarize=True, digest="1d")
    shop.start()
    for below in (ADDRESS, ADDRESS + REFUNDS, ADDRESS):
        shop.check(below=below)
    assert shop.hook.messages == []
    shop.deliver(held_too=True)
    [digest] = shop.hook.messages
    assert digest.startswith("2 updates")
    assert (digest.count(SUMMARY), "Mill Lane" in digest) == (2, False)


def test_broken_and_recovered_are_never_set_aside(shop, chat, site):
    shop.start(about="refunds")
    site.fallback = Response("", 500)
    for _ in range(3):
        shop.check()
    shop.check(below=ADDRESS)
    assert [title.split(": ")[1] for title in shop.hook.titles()] == ["broken", "recovered"]
    assert len(chat.bodies) == 1


def test_a_note_is_told_though_its_change_is_set_aside(shop, chat, site):
    shop.start(about="refunds", fields={"price": "24.50", "stock": "In stock"})
    site.fallback = teapot(price="19.00").replace('<p class="stock">In stock</p>', "")
    assert not shop.check()[0].alert
    assert chat.blocks == [{"heading": "price", "before": "24.50", "after": "19.00"}]
    [message] = shop.hook.messages
    assert "stock is no longer on the page" in message
    assert "19.00" not in message


def test_new_items_are_judged_without_their_addresses(shop, chat, site):
    site.fallback = lists.press(1, 2, 3, 4, 5)
    shop.start(about="refunds", items=True)
    site.fallback = lists.press(6, 1, 2, 3, 4, 5)
    [result] = shop.check()
    [block] = chat.blocks
    assert result.items.added[0]["title"] in block["added"]
    assert (result.alert, "127.0.0.1" in block["added"]) == (False, False)


def test_a_sites_edits_can_be_set_aside_but_not_its_new_pages(shop, chat, site):
    shop.start("/", about="refunds", site=True)
    site["/tea"] = teapot(below=ADDRESS)
    assert not shop.check()[0].alert
    assert chat.blocks == [{"added": "Find us in Mill Lane."}]
    site["/tea"] = teapot(below='<p>Find us in <a href="/map">Kiln Road</a>.</p>')
    [result] = shop.check()
    assert (result.alert, list(result.pages)) == (True, ["added", "changed"])


def test_the_command_tells_one_story_and_never_shows_the_key(chat, cli, site, caplog):
    site.fallback = teapot()
    added = cli("add", site.url(), "--about", "refunds", "--summarize")
    assert "language model" not in added.out
    outputs = [cli("check")]
    site.fallback = teapot(below=ADDRESS)
    outputs += [cli("check", "--all"), cli("history", 1)]
    assert "ALERT" not in outputs[1].out
    for ran in outputs[1:]:
        assert f"Set aside by the language model: {DOES_NOT_FIT['reason']}" in ran.out

    site.fallback, chat.answer = teapot(), FITS | {"summary": f"\x1b[2JThe key\nis {KEY}."}
    checked = json.loads(cli("check", "--all", "--json").out)
    assert (checked["alert"], checked["llm"]["summary"]) == (True, "[2JThe key is (hidden).")
    assert json.loads(cli("history", 1, "--json").out.splitlines()[-1])["llm"] == checked["llm"]

    site.fallback, chat.answer = teapot(below=REFUNDS), Response(json.dumps({"error": f"bad {KEY}"}), 400)
    outputs += [cli("check", "--all"), cli("doctor"), cli("show", 1), exported := cli("export")]
    assert f"{outputs[3].out}{outputs[3].err}".count("HTTP 400") == 1
    assert "Alerted without the language model: its server answered HTTP 400" in outputs[3].out
    assert "refunds" in exported.out
    assert KEY not in f"{outputs}{caplog.text}"


@pytest.mark.parametrize(
    ("answer", "status", "words"),
    [
        (None, "ok", "0 of today's 200"),
        (FITS, "problem", "larger model"),
        ("Hello!", "problem", "not in the form"),
        (Response("", 401), "problem", "SITESIFT_LLM_KEY"),
    ],
)
def test_the_doctor_tries_the_model(chat, cli, answer, status, words):
    chat.answer = answer
    [line] = [line for line in cli("doctor").out.splitlines() if "language model" in line]
    assert line.split()[:3] == [status, "language", "model"]
    assert words in line


def test_asking_for_a_model_where_there_is_none_is_pointed_out(cli, site):
    assert "language model" not in cli("doctor").out
    assert "SITESIFT_LLM_URL" in cli("add", site.url(), "--about", "refunds").out
    assert "SITESIFT_LLM_URL" in cli("edit", 1, "--summarize").err
    assert "SITESIFT_LLM_URL" not in cli("edit", 1, "--every", "2h").err
    assert "SITESIFT_LLM_URL" in cli("defaults", "--summarize").err
    assert "wanted by 1 watch" in cli("doctor").out
    assert cli("edit", 1, "--about", "x" * 501).status == 2
