"""Each service's URL from the fields of its form, and the fields from the URL. Slow to import."""

import re
from typing import Any
from urllib.parse import SplitResult, parse_qsl, quote, unquote, urlencode, urlsplit

from apprise import NotifyBase
from apprise.exception import AppriseImproperlyConfigured
from apprise.plugins import url_to_dict
from apprise.plugins.discord import NotifyDiscord
from apprise.plugins.email import NotifyEmail
from apprise.plugins.email.smtp import SMTP_DEFAULT_PORTS
from apprise.plugins.ntfy import NotifyNtfy
from apprise.plugins.slack import NotifySlack
from apprise.plugins.workflows import NotifyWorkflows
from apprise.utils.parse import is_hostname

from sitesift.errors import InputError
from sitesift.notify.form_fields import FieldValues
from sitesift.notify.mail_addresses import NamedAddress, addresses_in, spelled
from sitesift.notify.smtp import MultipartMail

_MAIL_OPTIONS = {"smtp", "mode", "from", "name", "to", "user", "pass"}  # Those that the form can hold.
_NTFY_SERVER = NotifyNtfy.cloud_notify_url
_TOPIC_ADVICE = "“Topic” has only letters, digits, - and _, or is an address such as https://ntfy.sh/my-topic"
# Discord's test builds, and its numbered API, give out addresses that Apprise does not read.
_DISCORD_VARIANT = re.compile(r"^https://(?:\w+\.)?discord(?:app)?\.com/api(?:/v\d+)?/", re.IGNORECASE)


def mail_url(typed: FieldValues) -> str:
    server = _server(typed["host"], "“Server” is the mail server's name, such as smtp.example.com")
    host, port = server.netloc.removesuffix(f":{server.port}"), typed["port"] or str(server.port or "")
    if server.port and port != str(server.port):
        raise InputError("“Server” ends in another port than “Port”: give only one")
    limits = NotifyEmail.template_tokens["port"]
    if port and not (re.fullmatch(r"[0-9]{1,5}", port) and limits["min"] <= int(port) <= limits["max"]):
        raise InputError(f"“Port” is a number from {limits['min']} to {limits['max']}")
    if not (recipients := addresses_in(typed["to"])):
        raise InputError("“To” takes e-mail addresses, with commas between them")
    sender = addresses_in(typed["from"]) if typed["from"] else _usual_sender(typed["user"], recipients)
    if len(sender) != 1:
        raise InputError("“From” takes one e-mail address")
    # Without `smtp`, Apprise would guess a server and a form of login from the host's name.
    query = {
        "smtp": host.strip("[]"),
        "mode": typed["mode"],
        "from": spelled(sender),
        "to": spelled(recipients),
    }
    scheme = "mailto" if typed["mode"] == "insecure" else "mailtos"
    return f"{scheme}://{_login(typed)}{host}{port and ':'}{port}?{urlencode(query, quote_via=quote)}"


def _usual_sender(user: str, recipients: list[NamedAddress]) -> list[NamedAddress]:
    """Most servers send only from the account's own address."""
    return addresses_in(user) or recipients[:1]


def mail_fields(url: str) -> FieldValues | None:
    parsed = url.lower().startswith(("mailto://", "mailtos://")) and url_to_dict(url)  # type: ignore[no-untyped-call]
    if not parsed or parsed["headers"] or parsed["qsd"].keys() - _MAIL_OPTIONS:
        return None
    try:
        mail: Any = MultipartMail(**parsed)
    except AppriseImproperlyConfigured:
        return None
    user, sender = mail.user or "", [tuple(mail.from_addr)]
    return {
        "host": mail.smtp_host,
        "port": "" if mail.port == SMTP_DEFAULT_PORTS[mail.secure_mode] else str(mail.port),
        "mode": mail.secure_mode,
        "user": user,
        "password": mail.password or "",
        "from": "" if sender == _usual_sender(user, mail.targets) else spelled(sender),
        "to": spelled(mail.targets),
    }


def mail_destination(typed: FieldValues) -> object:
    return typed["host"].lower(), typed["port"], typed["mode"]


def ntfy_url(typed: FieldValues) -> str:
    server = _ntfy_server(typed)
    topic = server.path.strip("/")
    if server.query:
        raise InputError("“Topic” has a ? in it: leave that part out, and give a token or a login below")
    if not re.match(NotifyNtfy.template_tokens["topic"]["regex"][0], topic, re.IGNORECASE):
        raise InputError(_TOPIC_ADVICE)
    if typed["token"] and (typed["user"] or typed["password"]):
        raise InputError("give either an access token, or a user and a password")
    scheme = "ntfy" if server.scheme in ("http", "ntfy") else "ntfys"
    token = typed["token"] and f"?token={quote(typed['token'], safe='')}"
    return f"{scheme}://{_login(typed)}{server.netloc}/{topic}{token}"


def _ntfy_server(typed: FieldValues) -> SplitResult:
    topic = typed["topic"]
    return _server(topic if "/" in topic else f"{_NTFY_SERVER}/{topic}", _TOPIC_ADVICE)


def ntfy_fields(url: str) -> FieldValues | None:
    parts = urlsplit(url)
    options = dict(parse_qsl(parts.query))
    if parts.scheme not in ("ntfy", "ntfys") or options.keys() - {"token"}:
        return None
    scheme = "http" if parts.scheme == "ntfy" else "https"
    return {
        "topic": f"{scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}",
        "token": options.get("token", ""),
        "user": unquote(parts.username or ""),
        "password": unquote(parts.password or ""),
    }


def ntfy_destination(typed: FieldValues) -> object:
    return _ntfy_server(typed)[:2]


def telegram_fields(url: str) -> FieldValues | None:
    found = re.fullmatch(r"tgram://([^/?#]+)/([^/?#]+)/?", url)
    return found and {"bot_token": unquote(found[1]), "target_user": unquote(found[2])}


def telegram_url(typed: FieldValues) -> str:
    return f"tgram://{typed['bot_token']}/{quote(typed['target_user'], safe='')}"


def _pasted_url(plugin: type[NotifyBase], address: str, advice: str) -> str:
    if not plugin.parse_native_url(address):
        raise InputError(f"that is not the address of {advice}")
    return address


def slack_url(typed: FieldValues) -> str:
    return _pasted_url(NotifySlack, typed["address"], "a Slack webhook: it starts https://hooks.slack.com/")


def discord_url(typed: FieldValues) -> str:
    address = _DISCORD_VARIANT.sub("https://discord.com/api/", typed["address"])
    return _pasted_url(
        NotifyDiscord, address, "a Discord webhook: it starts https://discord.com/api/webhooks/"
    )


def teams_url(typed: FieldValues) -> str:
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


def _login(typed: FieldValues) -> str:
    """The part of a URL before its host."""
    user, password = (quote(typed[name], safe="", errors="replace") for name in ("user", "password"))
    if bool(user) != bool(password):
        raise InputError("give both a user and a password, or neither")
    return user and f"{user}:{password}@"
