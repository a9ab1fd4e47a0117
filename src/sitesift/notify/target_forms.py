"""A form for each common service. Slow to import.

Apprise says which of a service's fields are secret and what they may hold. The labels are ours.
"""

from collections.abc import Callable
from operator import itemgetter
from typing import Any

from apprise import NotifyBase
from apprise.plugins import details
from apprise.plugins.email import NotifyEmail
from apprise.plugins.ntfy import NotifyNtfy
from apprise.plugins.telegram import IS_CHAT_ID_RE, NotifyTelegram

from sitesift.notify import target_urls
from sitesift.notify.form_fields import FieldValues, TargetField, TargetForm

_ENCRYPTIONS = {"starttls": "STARTTLS", "ssl": "SSL/TLS", "insecure": "None"}


def _described(plugin: type[NotifyBase], name: str, label: str, **ours: Any) -> TargetField:
    """A field as Apprise describes it, with what we add."""
    description = details(plugin)  # type: ignore[no-untyped-call]
    facts = (description["args"] | description["tokens"])[name]
    theirs = {
        "required": facts["required"],
        "secret": facts["private"],
        "masked": facts["private"],
        "pattern": facts.get("regex", [""])[0],
    }
    return TargetField(name, label, **theirs | ours)


def _pasted_form(
    title: str, build: Callable[[FieldValues], str], hint: str, example: str, pattern: str = ""
) -> TargetForm:
    """For a service that gives out one address, all of which is secret."""
    address = TargetField("address", "Webhook address", hint, example, secret=True, pattern=pattern)
    return TargetForm(title, (address,), build, lambda url: {"address": url})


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
        target_urls.mail_url,
        target_urls.mail_fields,
        target_urls.mail_destination,
    ),
    "ntfy": TargetForm(
        "ntfy",
        (
            TargetField(
                "topic", "Topic", "Its name on ntfy.sh, or its whole address.", "my-topic", secret=True
            ),
            _described(NotifyNtfy, "token", "Access token", hint="If the topic is protected."),
            _described(NotifyNtfy, "user", "User", hint="In place of a token."),
            _described(NotifyNtfy, "password", "Password"),
        ),
        target_urls.ntfy_url,
        target_urls.ntfy_fields,
        target_urls.ntfy_destination,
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
        target_urls.telegram_url,
        target_urls.telegram_fields,
    ),
    "slack": _pasted_form(
        "Slack",
        target_urls.slack_url,
        "From Incoming Webhooks, in your Slack app.",
        "https://hooks.slack.com/services/…",
    ),
    "discord": _pasted_form(
        "Discord",
        target_urls.discord_url,
        "From Integrations, in the channel’s settings.",
        "https://discord.com/api/webhooks/…",
    ),
    "teams": _pasted_form(
        "Teams",
        target_urls.teams_url,
        "From Workflows, in the channel’s menu: choose one that takes a webhook.",
        "https://…",
    ),
    "webhook": _pasted_form(
        "Webhook",
        itemgetter("address"),
        "Each alert is posted to it as JSON.",
        "https://example.com/hook",
        "https?://",
    ),
}
_ANY_URL = TargetForm(
    "Other",
    (TargetField("target", "Apprise URL", secret=True),),
    itemgetter("target"),
    lambda url: {"target": url},
)


def form_for(url: str) -> TargetForm:
    """The form in which a stored target is edited."""
    return next((form for form in FORMS.values() if form.holds(url)), _ANY_URL)
