import io
import json
import logging
import socket
import time
from contextlib import suppress
from urllib.parse import parse_qs

import pytest

from sitesift.errors import DeliveryError
from sitesift.model.addresses import AddressPolicy
from sitesift.model.notices import Notice
from sitesift.notify import targets
from sitesift.notify.refusals import RefusedError
from sitesift.notify.targets import recipients_in, send
from tests.mail import mailbox  # noqa: F401
from tests.notify.samples import NAME, URL, added, notice
from tests.sites import Response, Site

MARKUP = "<b>x</b> *y* [z](http://other.example) @everyone"
DISCORD = f"https://discord.com/api/webhooks/{'1' * 18}/{'a' * 60}"
both_senders = pytest.mark.parametrize("scheme", ["http", "json"])


def hook(site, scheme, path="/hook"):
    return f"{scheme}://127.0.0.1:{site.port}{path}"


def test_mail_has_the_change_as_its_subject_and_page_text_as_text(mailbox):  # noqa: F811
    send(mailbox.url, [notice(name="Kettle\r\nBcc: x@other.example", changes=(added("<b>x</b>"),))], None)
    (mail,) = mailbox.messages
    assert mail["Subject"] == "Kettle Bcc: x@other.example (shop.example): price 19.99 → 17.49"
    assert mail["Bcc"] is None
    assert mail.get_body(["plain"]).get_content().splitlines() == [URL, "+ <b>x</b>"]
    assert "&lt;b&gt;x" in mail.get_body(["html"]).get_content()


def test_refused_mail_gives_the_servers_reason(mailbox):  # noqa: F811
    mailbox.answer = "552 Mailbox is full"
    with pytest.raises(DeliveryError, match="Mailbox is full"):
        send(mailbox.url, [notice()], None)


@pytest.mark.parametrize(
    ("answer", "error"),
    [
        ("552 5.3.4 Message too big", RefusedError),
        ("554 5.7.1 It's spam", RefusedError),
        ("552 5.2.2 Mailbox is full", DeliveryError),
        ("550 5.4.5 Daily user sending limit exceeded", DeliveryError),
        ("554 Rate limit reached", DeliveryError),
        ("552 Message size limit exceeded", RefusedError),
        ("451 Try later", DeliveryError),
    ],
)
def test_only_a_lasting_refusal_of_a_mails_content_is_a_refusal(mailbox, answer, error):  # noqa: F811
    mailbox.answer = answer
    with pytest.raises(DeliveryError) as failure:
        send(mailbox.url, [notice()], None)
    assert failure.type is error


@pytest.mark.parametrize("one_by_one", [False, True])
def test_a_blind_copys_address_is_in_nobody_elses_mail(mailbox, one_by_one):  # noqa: F811
    target = f"{mailbox.url}&cc=copy@example.com&bcc=hidden@example.com,secret@example.com"
    for recipient in recipients_in(target) if one_by_one else [""]:
        send(target, [notice()], None, recipient)
    names = ["copy@", "hidden@", "reader@", "secret@"]
    named = sorted([name for name in names if name in mail.as_string()] for mail in mailbox.messages)
    assert named == [[name] for name in names]
    assert [len(mailbox.subjects[mail["To"]]) for mail in mailbox.messages] == [1] * len(names)


def test_a_server_that_wants_a_login_has_not_refused_the_mail(mailbox, monkeypatch):  # noqa: F811
    async def refuse(*_):
        return "530 5.7.0 Authentication required"

    monkeypatch.setattr(mailbox, "handle_MAIL", refuse, raising=False)
    with pytest.raises(DeliveryError, match="Authentication required") as failure:
        send(mailbox.url, [notice()], None)
    assert failure.type is DeliveryError


@pytest.mark.parametrize("scheme", ["http", "json", "ntfy"])
@pytest.mark.parametrize(
    ("status", "error"), [(413, RefusedError), (400, RefusedError), (503, DeliveryError)]
)
def test_a_status_tells_a_refusal_from_an_outage(site, scheme, status, error):
    site.fallback = Response(json.dumps({"code": status * 100 + 3, "error": "no"}), status)
    with pytest.raises(DeliveryError) as failure:
        send(hook(site, scheme), [notice()], None)
    assert failure.type is error


@pytest.mark.parametrize("word", ["tea ", "чай ", "茶", "🫖"])
def test_an_ntfy_message_is_cut_by_bytes_and_never_becomes_an_attachment(site, word):
    site["/"] = "{}"
    send(hook(site, "ntfy"), [notice(changes=(added(word * 100),) * 50)], None)
    (request,) = site.requests
    text = json.loads(request.body)["message"]
    assert 2000 < len(text.encode()) < 4096
    assert text.startswith(URL)


@pytest.mark.parametrize(
    ("target", "recipients"),
    [
        ("tgram://123456789:abcdefg_hijklmnop/1111/2222", ["1111", "2222"]),
        (f"twilio://AC{'a' * 32}:{'b' * 32}@15555550100/15555550101/15555550102/x", ["5550101", "5550102"]),
        (f"slack://T1/B2/{'c' * 24}/#shops/#teas", ["shops", "teas"]),
    ],
)
def test_each_recipient_can_be_sent_to_alone(posted, target, recipients):
    for recipient in recipients_in(target):
        with suppress(DeliveryError):  # Slack wants another answer than the stand-in's.
            send(target, [notice()], None, recipient)
    assert [[one for one in recipients if one in body] for body in posted] == [[one] for one in recipients]


@pytest.mark.parametrize("target", ["http://127.0.0.1/a/b", "json://127.0.0.1/a/b", DISCORD, "nope://a/b"])
def test_a_target_with_one_recipient_is_not_split(target):
    assert recipients_in(target) == []


@pytest.mark.parametrize("target", ["http://{}/", "json://{}/"])
def test_nothing_is_sent_on_an_open_connection_once_it_is_too_late(site, target):
    answers = iter([False])  # It may connect, and no more.
    with pytest.raises(DeliveryError, match="held up"):
        send(target.format(f"127.0.0.1:{site.port}"), [notice()], None, "", lambda: next(answers, True))
    assert not site.requests


def test_the_webhook_gets_the_documented_json(site):
    site["/h%C3%A4%20k"] = Response(status=204)
    change = added(MARKUP, heading="Offers")
    send(
        f"http://me:p%40ss@127.0.0.1:{site.port}/hä k", [notice(changes=(change,), fields={"a": None})], None
    )
    (request,) = site.requests
    assert request.headers["authorization"] == "Basic bWU6cEBzcw=="
    assert request.headers["content-type"] == "application/json"
    payload = json.loads(request.body)
    assert payload.pop("message").startswith(URL)
    assert len(payload["events"][0].pop("id")) == 32
    assert payload == {
        "version": 1,
        "title": f"{NAME}: price 19.99 → 17.49",
        "link": None,
        "events": [
            {
                "watch": {"id": 1, "name": "Steel kettle", "url": URL},
                "type": "changed",
                "at": "2026-03-09T14:05:00Z",
                "summary": "price 19.99 → 17.49",
                "changes": [change.to_json()],
                "changes_left_out": 0,
                "fields": {"a": None},
                "previous_fields": {},
                "pages": {},
                "items": None,
                "items_left_out": 0,
                "llm": None,
                "link": None,
            }
        ],
    }


def test_an_event_keeps_its_id_when_repeated_even_in_a_digest(site):
    site["/hook"] = "ok"
    send(site.url("/hook"), [notice()], None)
    send(site.url("/hook"), [notice(), notice(watch_id=2)], None)
    alone, again, other = (event["id"] for sent in site.requests for event in json.loads(sent.body)["events"])
    assert alone == again != other


def test_an_event_that_the_first_release_queued_keeps_the_id_that_it_was_sent_with(site):
    site["/hook"] = "ok"
    change = {"op": "added", "kind": "content", "old": None, "new": "Sale", "words": None}
    queued = {
        "type": "changed",
        "watch_id": 1,
        "name": "Kettle",
        "url": URL,
        "at": "2026-03-09T14:05:00Z",
        "summary": "Added: Sale",
        "changes": [change | {"heading": None, "item": False}],
        "changes_left_out": 0,
        "fields": {},
        "previous_fields": {},
        "pages": {},
        "template": None,
    }
    send(site.url("/hook"), [Notice.from_json(queued)], None, app_url="https://sift.example")
    (event,) = json.loads(site.requests[0].body)["events"]
    assert (event["id"], event["link"]) == (
        "4127497e740cb1489dc030ae71daf78a",
        "https://sift.example/watches/1",
    )


def test_an_sms_keeps_the_change_and_the_url(posted):
    target = f"twilio://AC{'a' * 32}:{'b' * 32}@15555550100/15555550101"
    send(target, [notice(changes=(added("word " * 100),))], None)
    (text,) = parse_qs(posted[0])["Body"]
    assert len(text) <= 160
    assert text.splitlines()[:2] == [f"{NAME}: price 19.99 → 17.49", URL]


@both_senders
def test_a_failure_gives_the_status_and_no_secret(site, scheme, monkeypatch):
    log = io.StringIO()
    monkeypatch.setattr(logging.root, "handlers", [logging.StreamHandler(log)])
    site.fallback = Response("No such hook as SECRET", 503)
    with pytest.raises(DeliveryError, match="503") as failure:
        send(hook(site, scheme, "/SECRET?optional=yes"), [notice()], None)
    assert "SECRET" not in str(failure.value) + log.getvalue()


@pytest.mark.parametrize("target", ["http://{}/", "json://{}/", "mailto://{}?from=a@example.com"])
def test_a_closed_port_is_named_as_the_reason(target):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        with pytest.raises(DeliveryError, match="refused"):
            send(target.format(f"127.0.0.1:{closed.getsockname()[1]}"), [notice()], None)


def test_a_reply_that_never_ends_is_cut_off(site, monkeypatch):
    def drip():
        for _ in range(200):
            time.sleep(0.05)
            yield b"."
        finished.append(True)

    finished = []
    monkeypatch.setattr(targets, "SEND_SECONDS", 0.5)
    site["/hook"] = Response(drip(), 500)
    with pytest.raises(DeliveryError, match=r"took over 0\.5 s"):
        send(hook(site, "json"), [notice()], None)
    assert not finished


@pytest.mark.parametrize(("scheme", "policy"), [("http", None), ("json", AddressPolicy.of("all"))])
def test_a_redirect_is_a_failure_and_is_not_followed(site, scheme, policy):
    with Site() as other:
        site["/hook"] = Response(status=307, headers={"Location": other.url("/")})
        with pytest.raises(DeliveryError, match="307"):
            send(hook(site, scheme, "/hook?redirect=yes"), [notice()], policy)
        assert not other.requests


@pytest.mark.parametrize("target", ["http://{}/", "json://{}/", "mailto://{}?from=a@example.com"])
def test_the_address_is_vetted_again_as_it_is_connected_to(site, target, monkeypatch):
    # As if the name had been public before.
    monkeypatch.setattr(targets, "reason_to_refuse", lambda *_: None)
    with pytest.raises(DeliveryError, match="private address"):
        send(target.format(f"localhost:{site.port}"), [notice()], AddressPolicy())
    assert not site.requests


@both_senders
def test_an_allowed_name_is_reached_and_the_guard_ends_with_the_send(site, scheme):
    site["/hook"] = "ok"
    send(f"{scheme}://localhost:{site.port}/hook", [notice()], AddressPolicy.of(f"localhost:{site.port}"))
    assert len(site.requests) == 1
    socket.create_connection(("127.0.0.1", site.port)).close()


@both_senders
def test_the_environments_proxy_is_used_but_opens_no_way_to_private_hosts(site, scheme, monkeypatch):
    with Site() as proxy:
        proxy.fallback = Response("ok")
        monkeypatch.setenv("http_proxy", proxy.base)
        with pytest.raises(DeliveryError, match="private address"):
            send(hook(site, scheme), [notice()], AddressPolicy())
        send(hook(site, scheme), [notice()], AddressPolicy.of(f"127.0.0.1:{site.port}"))
        assert [request.path for request in proxy.requests] == [site.url("/hook")]
