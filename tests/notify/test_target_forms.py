"""What is typed into a service's form is what Apprise reads from the URL. Nothing is sent."""

import pytest
from apprise import Apprise
from hypothesis import given
from hypothesis import strategies as st

from sitesift.errors import InputError
from sitesift.notify.secrets import redacted, without_password
from sitesift.notify.target_forms import FORMS, form_for

MAIL = {"host": "smtp.example.com", "mode": "starttls", "to": "reader@example.com"}
TEAMS = (
    "https://prod-1.westeurope.logic.azure.com:443/workflows/0a1b2c/triggers/manual/paths/invoke"
    "?api-version=2016-06-01&sp=%2Ftriggers%2Fmanual%2Frun&sv=1.0&sig=Si-g_1"
)


def parsed(kind, typed):
    return Apprise.instantiate(FORMS[kind].url_from(typed), suppress_exceptions=False)


@pytest.mark.parametrize(
    ("kind", "typed", "read"),
    [
        ("email", MAIL, {"smtp_host": "smtp.example.com", "port": 587, "secure_mode": "starttls"}),
        ("email", MAIL | {"mode": "ssl"}, {"port": 465, "secure_mode": "ssl"}),
        (
            "email",
            MAIL | {"mode": "insecure", "host": " relay:2525 "},
            {"smtp_host": "relay", "port": 2525, "secure": False},
        ),
        (
            "email",
            MAIL | {"host": "gmail.com", "user": "me@example.com", "password": "x", "port": "26"},
            {
                "smtp_host": "gmail.com",
                "port": 26,
                "user": "me@example.com",
                "from_addr": (False, "me@example.com"),
            },
        ),
        (
            "email",
            MAIL | {"from": "Tea & Co <tea@example.com>", "to": "a+tea@example.com; b@example.com"},
            {
                "from_addr": ("Tea & Co", "tea@example.com"),
                "targets": [(False, "a+tea@example.com"), (False, "b@example.com")],
            },
        ),
        *(
            ("ntfy", {"topic": topic}, {"host": "ntfy.sh", "topics": ["my-tea"], "secure": True})
            for topic in ("my-tea", "ntfy.sh/my-tea", "https://ntfy.sh/my-tea/")
        ),
        (
            "ntfy",
            {"topic": "http://push.example.com:81/tea", "token": "tk_abc"},
            {"host": "push.example.com", "port": 81, "secure": False, "auth": "token", "token": "tk_abc"},
        ),
        (
            "telegram",
            {"bot_token": "12:Ab-c", "target_user": "-100123"},
            {"bot_token": "12:Ab-c", "targets": [(-100123, None)]},
        ),
        (
            "telegram",
            {"bot_token": "bot12:Ab", "target_user": "@tea_news"},
            {"bot_token": "12:Ab", "targets": [("@tea_news", None)]},
        ),
        (
            "slack",
            {"address": "https://hooks.slack.com/services/T1/B2/c3D"},
            {"token_a": "T1", "token_b": "B2", "token_c": "c3D"},
        ),
        *(
            (
                "discord",
                {"address": f"https://{start}/webhooks/12/a-B_c"},
                {"webhook_id": "12", "webhook_token": "a-B_c"},
            )
            for start in ("discord.com/api", "canary.discord.com/api/v10")
        ),
        ("teams", {"address": TEAMS}, {"workflow": "0a1b2c", "signature": "Si-g_1"}),
    ],
)
def test_the_url_parses_back_to_the_fields(kind, typed, read):
    plugin = parsed(kind, typed)
    assert {name: getattr(plugin, name) for name in read} == read


@pytest.mark.parametrize(("kind", "typed"), [("email", MAIL), ("ntfy", {"topic": "push.example.com/tea"})])
@given(user=st.text(min_size=1).filter(lambda text: text == text.strip()), password=st.text(min_size=1))
def test_a_login_holds_any_character_and_is_never_shown(kind, typed, user, password):
    typed = typed | {"user": user, "password": password}
    plugin, url = parsed(kind, typed), FORMS[kind].url_from(typed)
    assert (plugin.user, plugin.password) == (user, password)
    assert redacted(url) == redacted(FORMS[kind].url_from(typed | {"user": "u", "password": "p"}))
    assert without_password(url) == without_password(FORMS[kind].url_from(typed | {"password": "other"}))


@pytest.mark.parametrize(
    ("kind", "typed", "reason"),
    [
        ("email", MAIL | {"host": ""}, "“Server” is empty"),
        ("email", MAIL | {"host": "me:SECRET@example.com"}, "“Server”"),
        ("email", MAIL | {"port": "70000"}, "“Port”"),
        ("email", MAIL | {"host": "example.com:465", "port": "587"}, "another port"),
        ("email", MAIL | {"mode": "maybe"}, "“Encryption”"),
        ("email", MAIL | {"to": "a@example.com, SECRET"}, "“To”"),
        ("email", MAIL | {"to": "a@example.com SECRET@"}, "“To”"),
        ("email", MAIL | {"to": "SECRET a@example.com"}, "“To”"),
        ("ntfy", {"topic": "https://ntfy.sh/tea?auth=SECRET"}, "“Topic”"),
        ("email", MAIL | {"from": "SECRET"}, "“From”"),
        ("email", MAIL | {"password": "SECRET"}, "both a user and a password"),
        ("ntfy", {"topic": "my SECRET"}, "“Topic”"),
        ("ntfy", {"topic": "https://ntfy.sh/"}, "“Topic”"),
        ("telegram", {"bot_token": "SECRET", "target_user": "1"}, "“Bot token” is mistyped"),
        ("telegram", {"bot_token": "1:SECRET", "target_user": "my chat"}, "“Chat” is mistyped"),
        ("slack", {"address": "https://discord.com/api/webhooks/12/SECRET"}, "a Slack webhook"),
        ("discord", {"address": "https://discord.com/channels/12/SECRET"}, "a Discord webhook"),
        ("teams", {"address": "https://tea.webhook.office.com/webhookb2/SECRET"}, "a Teams workflow"),
        ("webhook", {"address": "example.com/SECRET"}, "https://example.com/hook"),
    ],
)
def test_a_mistake_is_named_and_not_repeated(kind, typed, reason):
    with pytest.raises(InputError, match=reason) as refusal:
        FORMS[kind].url_from(typed)
    assert "SECRET" not in str(refusal.value)


@pytest.mark.parametrize(
    ("url", "title"),
    [
        ("mailtos://me:SECRET@example.com", "E-mail"),
        ("mailtos://SECRET:SECRET@example.com?from=a@example.com", "E-mail"),
        ("mailto://me:SECRET@gmail.com?to=a@example.com", "E-mail"),
        ("mailtos://example.com?user=me&pass=SECRET&mode=ssl", "E-mail"),
        ("mailtos://me:SECRET@example.com?bcc=a@example.com", "Other"),
        ("mailtos://me:SECRET@example.com?+X-Key=SECRET", "Other"),
        ("mailtos://me:SECRET@example.com?mode=odd", "Other"),
        ("ntfys://me:SECRET@push.example.com/SECRET", "ntfy"),
        ("ntfys://push.example.com/tea?token=SECRET", "ntfy"),
        ("ntfys://SECRET@push.example.com/tea", "Other"),
        ("ntfy://SECRET", "Other"),
        ("ntfy://SECRET/SECRET2?mode=cloud", "Other"),
        ("tgram://12:SECRET/34", "Telegram"),
        ("https://hooks.slack.com/services/T1/B2/SECRET", "Slack"),
        ("https://example.com/SECRET", "Webhook"),
        ("pover://SECRET@SECRET", "Other"),
    ],
)
def test_a_stored_target_opens_without_its_secrets_and_is_saved_as_it_was(url, title):
    form = form_for(url)
    assert (form.title, "SECRET" in str(form.shown(url))) == (title, False)
    assert form.edited_url(url, form.shown(url)) == url


def test_an_edit_keeps_what_apprise_had_guessed():
    form = form_for(url := "mailto://me:SECRET@gmail.com")
    before, after = (
        Apprise.instantiate(each)
        for each in (url, form.edited_url(url, form.shown(url) | {"to": "a@example.com"}))
    )
    for name in ("smtp_host", "port", "secure_mode", "user", "password"):
        assert getattr(after, name) == getattr(before, name)
    assert tuple(after.from_addr) == tuple(before.from_addr)


@pytest.mark.parametrize(
    ("url", "typed"),
    [
        ("mailtos://me:SECRET@example.com", {"host": "other.example"}),
        ("mailtos://me:SECRET@example.com", {"port": "2525"}),
        ("mailtos://me:SECRET@example.com", {"mode": "insecure"}),
        ("mailtos://me:SECRET@example.com", {"password": "(hidden)x"}),
        ("ntfys://push.example.com/tea?token=SECRET", {"topic": "other.example/tea"}),
    ],
)
def test_a_kept_secret_goes_nowhere_new(url, typed):
    form = form_for(url)
    with pytest.raises(InputError, match="again"):
        form.edited_url(url, form.shown(url) | typed)
