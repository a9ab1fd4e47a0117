"""Tell a refusal of what a message holds from an outage, a time-out or a wrong address."""

import re

from sitesift.errors import DeliveryError

_REFUSING_STATUSES = {400, 413, 414, 422}  # Malformed, too large (as a body or a URL), unprocessable.
# The first three digits only, since ntfy adds two of its own.
_LOGGED_STATUS = re.compile(r"(?:error|code|failed)[=:] ?(\d{3})", re.IGNORECASE)
# How smtplib words a permanent failure of the mail's data, or of its announced size (RFC 1870).
_SMTP_REFUSAL = re.compile(r"""Socket Exception: \((?:5\d\d, b(['"])(?:\\.|(?!\1)[^\\])*\1\)$|552, )""")
# A full mailbox or a sender's daily limit is temporary, though its code says otherwise (RFC 3463).
_OVER_QUOTA = re.compile(r"\bfull\b|quota|(?:sending|rate) limit|\b5\.(?:2\.2|4\.5)\b", re.IGNORECASE)


class RefusedError(DeliveryError):
    """The target is up, and will not take this message."""


def error_for_status(status: int) -> type[DeliveryError]:
    return RefusedError if status in _REFUSING_STATUSES else DeliveryError


def error_for_log(log: list[tuple[str, str]]) -> type[DeliveryError]:
    """Apprise tells why it failed only in its log, here as (level, text)."""
    warnings = [text for level, text in log if level in ("WARNING", "ERROR")]
    if statuses := [int(status) for text in warnings for status in _LOGGED_STATUS.findall(text)]:
        return error_for_status(statuses[-1])
    # A failure to connect or to log in has codes of the same form, but another warning.
    if any(text.startswith("Sending email to") for text in warnings) and any(
        _SMTP_REFUSAL.match(text) and not _OVER_QUOTA.search(text) for _, text in log
    ):
        return RefusedError
    return DeliveryError
