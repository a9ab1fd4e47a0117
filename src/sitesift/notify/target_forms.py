"""A form for each common service, and the target's URL from what was typed into it. Slow to import.

Apprise says which of a service's fields are secret and what they may hold. The labels are ours.
"""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeAlias
from urllib.parse import SplitResult, quote, urlencode, urlsplit

from apprise import NotifyBase
from apprise.plugins import details
from apprise.plugins.discord import NotifyDiscord
from apprise.plugins.email import NotifyEmail
from apprise.plugins.ntfy import NotifyNtfy
from apprise.plugins.slack import NotifySlack
from apprise.plugins.telegram import IS_CHAT_ID_RE, NotifyTelegram
from apprise.plugins.workflows import NotifyWorkflows
from apprise.utils.parse import is_email, is_hostname, parse_emails

from sitesift.errors import InputError

_Typed: TypeAlias = Mapping[str, str]

_ENCRYPTIONS = {"starttls": "STARTTLS", "ssl": "SSL/TLS", "insecure": "None"}
_NTFY_SERVER = NotifyNtfy.cloud_notify_url
# Discord's test builds, and its numbered API, give out addresses that Apprise does not read.
_DISCORD_VARIANT = re.compile(r"^https://(?:\w+\.)?discord(?:app)?\.com/api(?:/v\d+)?/", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class TargetField:
    name: str
    label: str
    hint: str = ""
    example: str = ""
    required: bool = True
    secret: bool = False
    choices: Mapping[str, str] = field(default_factory=dict)  # Their labels, by value.
    pattern: str = ""

    def read(self, typed: _Typed) -> str:
        """A space at either end of a password is part of it. An error never repeats the value."""
        value = typed.get(self.name, "")
        value = value if self.name == "password" else value.strip()
        if self.required and not value:
            raise InputError(f"“{self.label}” is empty: fill it in")
        if self.choices and value not in self.choices:
            raise InputError(f"“{self.label}” is one of {', '.join(self.choices.values())}")
        if value and not re.match(self.pattern, value, re.IGNORECASE):
            raise InputError(f"“{self.label}” is mistyped: it should look like {self.example}")
        return value


@dataclass(frozen=True, slots=True)
class TargetForm:
    title: str
    fields: tuple[TargetField, ...]
    _build: Callable[[_Typed], str]

    def url_from(self, typed: _Typed) -> str:
        return self._build({each.name: each.read(typed) for each in self.fields})

    def name_from(self, typed: _Typed) -> str:
        """For a target that is given no name."""
        recipients = " ".join(typed.get("to", "").split())
        return f"{self.title} to {recipients}" if recipients else self.title


def _described(plugin: type[NotifyBase], name: str, label: str, **ours: Any) -> TargetField:
    """A field as Apprise describes it, with what we add."""
    description = details(plugin)  # type: ignore[no-untyped-call]
    facts = (description["args"] | description["tokens"])[name]
    theirs = {
        "required": facts["required"],
        "secret": facts["private"],
        "pattern": facts.get("regex", [""])[0],
    }
    return TargetField(name, label, **theirs | ours)


def _mail_url(typed: _Typed) -> str:
    server = _server(typed["host"], "“Server” is the mail server's name, such as smtp.example.com")
    host, port = server.netloc.removesuffix(f":{server.port}"), typed["port"] or str(server.port or "")
    limits = NotifyEmail.template_tokens["port"]
    if port and not (re.fullmatch(r"[0-9]{1,5}", port) and limits["min"] <= int(port) <= limits["max"]):
        raise InputError(f"“Port” is a number from {limits['min']} to {limits['max']}")
    recipients = [entry for part in re.split("[,;]", typed["to"]) for entry in parse_emails(part)]  # type: ignore[no-untyped-call]
    if not (recipients and all(map(is_email, recipients))):
        raise InputError("“To” takes e-mail addresses, with commas between them")
    # Most servers send only from the account's own address.
    sender = typed["from"] or next(filter(is_email, (typed["user"], *recipients)))
    if not is_email(sender):  # type: ignore[no-untyped-call]
        raise InputError("“From” takes one e-mail address")
    # Without `smtp`, Apprise would guess a server and a form of login from the host's name.
    query = {"smtp": host.strip("[]"), "mode": typed["mode"], "from": sender, "to": ",".join(recipients)}
    scheme = "mailto" if typed["mode"] == "insecure" else "mailtos"
    return f"{scheme}://{_login(typed)}{host}{port and ':'}{port}?{urlencode(query, quote_via=quote)}"


def _ntfy_url(typed: _Typed) -> str:
    address = typed["topic"] if "/" in typed["topic"] else f"{_NTFY_SERVER}/{typed['topic']}"
    advice = "“Topic” has only letters, digits, - and _, or is an address such as https://ntfy.sh/my-topic"
    server = _server(address, advice)
    topic = server.path.strip("/")
    if not re.match(NotifyNtfy.template_tokens["topic"]["regex"][0], topic, re.IGNORECASE):
        raise InputError(advice)
    if typed["token"] and (typed["user"] or typed["password"]):
        raise InputError("give either an access token, or a user and a password")
    scheme = "ntfy" if server.scheme in ("http", "ntfy") else "ntfys"
    token = typed["token"] and f"?token={quote(typed['token'], safe='')}"
    return f"{scheme}://{_login(typed)}{server.netloc}/{topic}{token}"


def _telegram_url(typed: _Typed) -> str:
    return f"tgram://{typed['bot_token']}/{quote(typed['target_user'], safe='')}"


def _pasted_url(plugin: type[NotifyBase], address: str, advice: str) -> str:
    if not plugin.parse_native_url(address):
        raise InputError(f"that is not the address of {advice}")
    return address


def _slack_url(typed: _Typed) -> str:
    return _pasted_url(NotifySlack, typed["address"], "a Slack webhook: it starts https://hooks.slack.com/")


def _discord_url(typed: _Typed) -> str:
    address = _DISCORD_VARIANT.sub("https://discord.com/api/", typed["address"])
    return _pasted_url(
        NotifyDiscord, address, "a Discord webhook: it starts https://discord.com/api/webhooks/"
    )


def _teams_url(typed: _Typed) -> str:
    advice = "a Teams workflow: copy all of it from Workflows. Those of the older connectors will not do"
    return _pasted_url(NotifyWorkflows, typed["address"], advice)


def _server(address: str, advice: str) -> SplitResult:
    """The parts of an address that may lack its scheme."""
    try:
        parts = urlsplit(address if "://" in address else f"//{address}")
        host = parts.netloc.removesuffix(f":{parts.port}")
    except ValueError:
        raise InputError(advice) from None
    if not is_hostname(host):  # type: ignore[no-untyped-call]
        raise InputError(advice)
    return parts


def _login(typed: _Typed) -> str:
    """The part of a URL before its host."""
    user, password = (quote(typed[name], safe="", errors="replace") for name in ("user", "password"))
    if bool(user) != bool(password):
        raise InputError("give both a user and a password, or neither")
    return user and f"{user}:{password}@"


def _address(hint: str, example: str, pattern: str = "") -> tuple[TargetField]:
    return (TargetField("address", "Webhook address", hint, example, pattern=pattern),)


FORMS = {
    "email": TargetForm(
        "E-mail",
        (
            _described(NotifyEmail, "host", "Server", example="smtp.example.com"),
            _described(NotifyEmail, "port", "Port", example="Automatic"),
            _described(NotifyEmail, "mode", "Encryption", choices=_ENCRYPTIONS),
            _described(NotifyEmail, "user", "User", example="me@example.com"),
            _described(NotifyEmail, "password", "Password", hint="Some providers ask for an app password."),
            _described(NotifyEmail, "from", "From", example="The user’s address"),
            _described(NotifyEmail, "to", "To", hint="One address, or several with commas.", required=True),
        ),
        _mail_url,
    ),
    "ntfy": TargetForm(
        "ntfy",
        (
            TargetField("topic", "Topic", "Its name on ntfy.sh, or its whole address.", "my-topic"),
            _described(NotifyNtfy, "token", "Access token", hint="If the topic is protected."),
            _described(NotifyNtfy, "user", "User", hint="In place of a token."),
            _described(NotifyNtfy, "password", "Password"),
        ),
        _ntfy_url,
    ),
    "telegram": TargetForm(
        "Telegram",
        (
            _described(
                NotifyTelegram,
                "bot_token",
                "Bot token",
                hint="Send /newbot to @BotFather to get one.",
                example="123456789:AbC-dEf",
            ),
            _described(
                NotifyTelegram,
                "target_user",
                "Chat",
                hint="Its number, or a channel’s @name. Write to the bot first, or add it to the chat.",
                example="987654321",
                required=True,
                pattern=IS_CHAT_ID_RE.pattern,  # What it sends to is wider than what it describes.
            ),
        ),
        _telegram_url,
    ),
    "slack": TargetForm(
        "Slack",
        _address("From Incoming Webhooks, in your Slack app.", "https://hooks.slack.com/services/…"),
        _slack_url,
    ),
    "discord": TargetForm(
        "Discord",
        _address("From Integrations, in the channel’s settings.", "https://discord.com/api/webhooks/…"),
        _discord_url,
    ),
    "teams": TargetForm(
        "Teams",
        _address("From Workflows, in the channel’s menu: choose one that takes a webhook.", "https://…"),
        _teams_url,
    ),
    "webhook": TargetForm(
        "Webhook",
        _address("Each alert is posted to it as JSON.", "https://example.com/hook", "https?://"),
        lambda typed: typed["address"],
    ),
}
