"""A target's URL is a credential. Show none of it but the service and its server."""

import re
from urllib.parse import quote, unquote

# After these schemes comes a server. After most others comes a token.
_SERVER_SCHEMES = re.compile(
    "(?:http|json|xml|form|mailto|apprise|gotify|ntfy|matrix|mmost|rocket|hassio|ncloud|nctalk|mqtt|signal)s?"
)
_PARTS = re.compile(r"([a-z][a-z0-9+]{1,30})://(?:([^/?#]*)@)?([^/?#]*)(.*)", re.IGNORECASE | re.DOTALL)
_SERVER = re.compile(r"(localhost|[\d.]+|\[[\da-f:.]+\]|(?:[\w-]+\.)+[a-z]+)(?::\d+)?", re.IGNORECASE)
_PASSWORD = re.compile(r"(://[^:/@]*:)[^/?#]*(?=@)|([?&](?:pass|password|token)=)[^&#]*")
# An error is unreadable without these: "STARTTLS extension not supported", "SMTP AUTH", "wrong password".
_PLAIN_WORDS = re.compile(
    r"(?<=[?&])(?:smtp|mode|from|token|password)(?==)|(?<=[?&]mode=)(?:starttls|insecure)\b"
)
_MAX_REASON_LENGTH = 300


def redacted(target: str) -> str:
    if not (parts := _PARTS.match(target.strip())):
        return "…"
    scheme, credentials, server, rest = parts.groups()
    # In first.last:123/4@host, what looks like a server is a name and the start of a password.
    cut_password = not credentials and re.search(r"[a-z]:\d+$", server) and "@" in rest.partition("=")[0]
    if names_a_server(scheme) and _SERVER.fullmatch(server) and not cut_password:
        return f"{scheme}://{server}" + ("/…" if rest.strip("/") else "")
    return f"{scheme}://…"


def without_password(target: str) -> str:
    return _PASSWORD.sub(r"\1\2", target)


def hinted(recipient: str) -> str:
    """Enough of a recipient to tell it from the others. A topic or a device may be a secret too."""
    if address := re.search(r"([^:@]+)(@[^:@]+)$", recipient):
        return f"{address[1][: min(3, len(address[1]) - 1)]}…{address[2]}"
    shown = min(4, len(recipient) // 2)
    return recipient and f"…{recipient[len(recipient) - shown :]}"


def is_address(host: str) -> bool:
    """Whether what stands for a URL's host is surely no token."""
    return bool(re.fullmatch(r"localhost|\d+(\.\d+){3}|\[.*\]", host))


def names_a_server(scheme: str) -> bool:
    return bool(_SERVER_SCHEMES.fullmatch(scheme.lower()))


def scrubbed(text: str, target: str) -> str:
    """An error message about `target` as one short line, with the target's secrets removed."""
    shown = {*re.split("[:/]", redacted(target)), *_PLAIN_WORDS.findall(target)}
    pieces = {piece for marks in ("[/?&=:@#,]", "[/?&=:@#,%+ ]") for piece in re.split(marks, target)}
    spellings = {way for piece in pieces - shown for way in (piece, unquote(piece), quote(unquote(piece)))}
    for secret in sorted(filter(None, spellings), key=len, reverse=True):
        # A short piece is hidden only where it stands alone, or "to" would riddle every sentence.
        if len(secret) >= 6:
            text = re.sub(re.escape(secret), "…", text, flags=re.IGNORECASE)
        elif len(secret) >= 4:
            text = re.sub(rf"(?<![A-Za-z0-9]){re.escape(secret)}(?![A-Za-z0-9])", "…", text)
    return "".join(filter(str.isprintable, " ".join(text.split())))[:_MAX_REASON_LENGTH]
