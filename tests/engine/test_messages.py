"""From a check to what its reader gets."""

import json
from dataclasses import replace

import pytest

from sitesift.service.internal import store_of
from tests.mail import mailbox  # noqa: F401
from tests.shop import teapot
from tests.watching import MonitorWithClock

APP = "https://sift.example/app"


def posts(site):
    return [json.loads(request.body) for request in site.hits("/events")]


@pytest.fixture
def webhook(site):
    site["/events"] = "ok"
    return site.url("/events")


def test_an_event_links_to_the_versions_that_it_compared(watched, site, webhook):
    watched.monitor._service.notifications.announce_app_url(APP)
    watched.start(notify=webhook)
    watched.check(teapot("19.00"))
    new, old = watched.monitor._service.history.versions(watched.watch)
    (post,) = posts(site)
    assert (
        post["link"]
        == post["events"][0]["link"]
        == f"{APP}/watches/{watched.id}/compare?old={old.id}&new={new.id}"
    )
    assert post["link"] in post["message"]


@pytest.mark.parametrize(
    ("setting", "link"), [("Sift.example:443/my app/", "https://sift.example/my%20app"), ("x:y", APP)]
)
def test_the_setting_wins_over_what_the_server_announced_unless_it_is_no_url(
    tmp_path, clock, site, webhook, monkeypatch, setting, link
):
    monkeypatch.setenv("SITESIFT_PUBLIC_URL", setting)
    with MonitorWithClock(tmp_path / "watches.db", clock) as monitor:
        monitor._service.notifications.announce_app_url(APP)
        monitor._service.notifications.target(webhook).send_test()
    assert posts(site)[0]["link"] == f"{link}/"


def test_sold_out_with_the_price_gone_is_one_message_and_two_events(watched, site, webhook):
    watched.start(price=True, notify=[webhook, watched.hook.url])
    watched.check(teapot(stock="Sold out").replace('Now <span class="amount">24.50</span> EUR', ""))
    (post,), (message,) = posts(site), watched.hook.messages
    assert [(event["type"], event["summary"]) for event in post["events"]] == [
        ("changed", "stock In stock → Out of stock"),
        ("note", "price is no longer on the page"),
    ]
    assert len({event["id"] for event in post["events"]}) == 2
    assert message.splitlines()[0].endswith("Out of stock; price is no longer on the page")


@pytest.mark.parametrize(
    ("entry", "link"),
    [
        (
            '<ul><li>Nurse, nights, in Midhurst <a href="jobs/1?a=b&amp;c=d">Apply</a></li></ul>',
            "/jobs/1?a=b&c=d",
        ),
        ('<a href="/jobs/2"><div><h3>Nurse</h3></div></a>', "/jobs/2"),
        ('<p>You must never resell it, as <a href="/law">the law</a> says.</p>', None),
        ('<p><a href="javascript:apply()">Nurse</a></p>', None),
    ],
)
def test_a_new_entry_comes_with_its_link(watched, site, entry, link):
    watched.start()
    watched.check(teapot(below=entry))
    links = [word for word in watched.hook.messages[0].split() if word.startswith(("http", "javascript"))]
    assert links == [watched.url, *([site.url(link)] if link else [])]


def test_new_entries_with_the_same_text_keep_their_own_links(watched, site):
    watched.start()
    watched.check(teapot(below="".join(f'<p><a href="/jobs/{n}">Night nurse</a></p>' for n in (1, 2))))
    assert [word for word in watched.hook.messages[0].split() if "/jobs/" in word] == [
        site.url("/jobs/1"),
        site.url("/jobs/2"),
    ]


def test_changes_are_ranked_before_the_first_fifty_are_taken(watched, site, webhook):
    watched.start(notify=webhook)
    facts = "".join(f"<p>Tea number {n} comes from the hills.</p>" for n in range(60))
    watched.check(teapot(below=f"{facts}<p>You must not resell the pot.</p>"))
    (event,) = posts(site)[0]["events"]
    assert (len(event["changes"]), event["changes_left_out"]) == (50, 11)
    assert "+ You must not resell the pot." in posts(site)[0]["message"]


def test_a_lists_event_has_its_items(watched, site, webhook):
    def jobs(*numbers):
        rows = "".join(f'<li><a href="/jobs/{n}">Baker for the early shift, {n}</a></li>' for n in numbers)
        return f"<title>Jobs</title><main><h1>Jobs</h1><ul>{rows}</ul></main>"

    watched.serve(jobs(*range(8)))
    watched.start(items=True, notify=webhook)
    watched.check(jobs(9, *range(7)))
    (post,) = posts(site)
    assert [item["url"] for item in post["events"][0]["items"]["added"]] == [site.url("/jobs/9")]
    assert f"• Baker for the early shift, 9\n  {site.url('/jobs/9')}\n1 item left" in post["message"]


def test_mail_alone_carries_the_redline_if_asked(watched, mailbox):  # noqa: F811
    watched.start(notify=[mailbox.url, watched.hook.url])
    watched.check(teapot("21.00"))
    watched.edit(attach_redline=True)
    watched.check(teapot("19.00"))
    without, [redline] = (list(mail.iter_attachments()) for mail in mailbox.messages)
    assert (without, redline.get_content_type()) == ([], "text/html")
    assert redline.get_filename().startswith("redline-127.0.0.1-")
    assert all(text in redline.get_content() for text in ("21.00</del>", "19.00</ins>", "Fact 9"))
    assert "+ Now 19.00 EUR" in mailbox.messages[1].get_body(["plain"]).get_content()
    assert [json.loads(request.body)["attachments"] for request in watched.site.hits("/hook")] == [[], []]


def test_a_mail_whose_versions_are_gone_goes_without_its_redline(watched, mailbox, caplog):  # noqa: F811
    watched.start(notify=mailbox.url, attach_redline=True)
    mailbox.answer = "451 Later"
    watched.check(teapot("19.00"))
    store_of(watched.monitor._service).outbox.revise(
        [watched.id], lambda message: replace(message, notice=replace(message.notice, old_version_id=999))
    )
    mailbox.answer = "250 OK"
    watched.check()
    assert [list(mail.iter_attachments()) for mail in mailbox.messages] == [[]]
    assert "without its redline" in caplog.text
