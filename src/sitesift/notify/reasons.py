"""Why a message was not delivered, in words for its reader and not in Python's."""

import re

_CAUSE = re.compile(r"\[(?:Errno|SSL|WinError)[^]]*\][^'\"()]*|(?:Read |Connection .* )?timed out")
_ERROR_CODE = re.compile(r"\[(?:Errno|SSL|WinError)[^]]*\] *| *\(_ssl\.c:\d+\)?")
_NO_TLS = re.compile("wrong version number|record layer failure|packet length too long")
_BYTES = r"""b(?P<quote>['"])(?P<text>(?:\\.|(?!(?P=quote))[^\\])*)(?P=quote)"""
_SMTP_REPLY = re.compile(rf"(?:'(?P<recipient>[^']*)': )?\((?P<code>\d{{3}}), {_BYTES}")
_MAIL_WARNINGS = ("Connection error while submitting email", "Sending email to", "the mail server")
# Each of these is what a wrong choice of encryption or port looks like.
_MAIL_ADVICE = {
    "STARTTLS extension not supported": "the mail server offers no STARTTLS on this port",
    "AUTH extension not supported": "the mail server takes no login on this port, or only with encryption",
    "does not speak TLS": "the mail server does not speak SSL/TLS on this port: try STARTTLS",
    "timed out": "the connection timed out: check the server and the port. Port 465 needs SSL/TLS",
}


def plain_cause(error: str) -> str:
    """A network error, without the codes and the source lines that Python adds."""
    if _NO_TLS.search(error):
        return "the server does not speak TLS on this port"
    return _ERROR_CODE.sub("", error).strip()


def reason_in(log: list[tuple[str, str]]) -> str:
    """Apprise's first warning, with the network's or the server's own message. `log` is (level, text)."""
    warnings = [text for level, text in log if level in ("WARNING", "ERROR")]
    reason = warnings[0].rstrip(".").replace(".,", ",") if warnings else "the service did not take it"
    detail = next(filter(None, (_detail(text) for _, text in log)), "")
    if detail and reason.startswith(_MAIL_WARNINGS):
        return _mail_reason(reason, detail)
    return f"{reason}: {detail}" if detail else reason


def _detail(text: str) -> str:
    label, _, detail = text.partition(":")
    if label == "Socket Exception":
        cause = None if _SMTP_REPLY.search(detail) else _CAUSE.search(detail)
        return plain_cause(cause[0] if cause else detail)
    if label == "Response Details":
        body = re.fullmatch(_BYTES, detail.strip())
        return (_unescaped(body["text"]) if body else detail).strip().removeprefix("{}")
    return ""


def _mail_reason(warning: str, detail: str) -> str:
    if reply := _SMTP_REPLY.search(detail):
        refused = "a recipient" if reply["recipient"] else "the mail"
        opening = warning if warning.startswith("the mail server") else f"the mail server refused {refused}"
        return f"{opening}: {reply['code']} {_unescaped(reply['text'])}"
    advice = (advice for sign, advice in _MAIL_ADVICE.items() if sign in detail)
    return next(advice, f"no connection to the mail server: {detail}")


def _unescaped(text: str) -> str:
    """The text inside the repr of some bytes."""
    return (
        text.encode()
        .decode("unicode_escape", "replace")
        .encode("latin-1", "replace")
        .decode(errors="replace")
    )
