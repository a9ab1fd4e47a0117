"""Spell URLs without the parts that change while the target stays the same."""

import re
from hashlib import sha256
from itertools import filterfalse
from urllib.parse import unquote, urlsplit

_TRACKING = (
    r"utm_\w+|(?:g|d|fb|ms|y|tw|tt)cli?k?id|[gw]braid|gclsrc|gad_\w+|srsltid|_gl|_ga|_gac|mc_[ce]id|igshid|_hs\w+"
    r"|__hs\w+|hsctatracking|mkt_tok|(?:pk|mtm|piwik|itm|hsa|pf_rd|pd_rd)_\w+|s_k?w?cid|li_fat_id|vero_\w+"
    r"|oly_\w+|ref_(?:src|url)?|spm|trk|trackingid|wt[._]\w+|cmpid|icid|ncid|_openstat|__cf_\w+|igsh|_kx|epik"
)
_SESSION = (
    r"\w*sess(?:ion)?[_-]?(?:id|key|token)\w*|session(?!=\d{1,6}$)|oscsid|zenid|cfid|cftoken|\w*nonce|_?[cx]srf[\w-]*"
    r"|authenticity_token|_token|__requestverificationtoken|form_key"
)
_SIGNED = r"x-(?:amz|goog)-[\w-]+|expires|signature|key-pair-id|awsaccesskeyid|policy(?==.{40})|hmac"
_ALWAYS_CACHE_BUSTER = r"_+|_dc|cb|nocache|cache_?bust(?:er)?|rnd"
_CACHE_BUSTER = (
    r"_?(?:v|t|ts|cb|dc)|ver|vers|version|rev|revision|build|hash|time|timestamp|[mf]time|modified|updated|dpl"
    r"|(?:no)?cache[\w-]*|bust(?:er)?|r|rand|random|ord|itok|token|sig|exp|oh|oe|_nc_\w+"
)
# A short name such as `sid` may as well name a story, so its value must look like a session's too.
_SHORT_SESSION = r"(?:sid(?==.{10})|token(?==.{16})|s(?==.{24}))=(?=.*\d)(?=.*[a-z])[\da-z]+|sid=\w{16,}"
_IDLE = re.compile(
    rf"(?:{_TRACKING}|{_SESSION}|{_SIGNED}|{_ALWAYS_CACHE_BUSTER})(?:=.*)?|{_SHORT_SESSION}|", re.IGNORECASE
)
_PAGE_NUMBER = re.compile(r"(?:/(?:page|p))?/\d+$")
_CAMPAIGN = re.compile(rf"(?:{_TRACKING})(?:=.*)?", re.IGNORECASE)
# The last two are the time and a random number, with no name.
_BUSTING = re.compile(rf"(?:{_CACHE_BUSTER})=.*|\d{{10,13}}|0\.\d{{6,}}", re.IGNORECASE)
_STAMP = re.compile(r"(?:v?[\d.]+|(?=.*\d)[\w-]{6,})=?|(?!\w*id=)[\w-]+=[\da-f]{8,}", re.IGNORECASE)
# Of a script or a style sheet, whatever the name.
_RELEASE = re.compile(r"[\w-]+=(?:v?\d+(?:\.\d+)+|[\da-f]{16,})", re.IGNORECASE)
_STATIC_FILE = re.compile(r"\.(?:css|m?js|png|jpe?g|gif|webp|avif|svg|ico|woff2?|ttf)$", re.IGNORECASE)
_SESSION_IN_PATH = re.compile(
    r";(?:jsessionid|phpsessid|sid)=[^/;]*|/\((?:[a-z]\(\w+\))+\)(?=/)", re.IGNORECASE
)
_SIGNS = re.compile("[?#;(%\n]")
_PROTECTED_EMAIL = "/cdn-cgi/l/email-protection"


def link_target(url: str) -> str:
    """Where a link leads, less tracking and session parameters."""
    if _PROTECTED_EMAIL in url:
        return f"mailto:{revealed_email(url.partition('#')[2])}"
    return _cleaned(url, is_file=False)


def without_tracking(url: str) -> str:
    """A link to hand to a person. All else stays as it is spelled, since the site may need it."""
    address, mark, fragment = url.partition("#")
    path, _, query = address.partition("?")
    kept = "&".join(filterfalse(_CAMPAIGN.fullmatch, query.split("&")))
    return url if kept == query else path + (kept and f"?{kept}") + mark + fragment


def file_address(url: str) -> str:
    """Which image, script or style sheet is meant, less cache busters too."""
    if url.startswith("data:"):
        return f"{url.partition(',')[0].partition(';')[0]} {sha256(url.encode()).hexdigest()[:12]}"
    return _cleaned(url, is_file=True)


def revealed_email(digits: str) -> str:
    """Cloudflare hides an address by XOR with a new first byte at every request."""
    try:
        key, *rest = bytes.fromhex(digits)
    except ValueError:
        return ""
    return bytes(byte ^ key for byte in rest).decode(errors="replace")


def _cleaned(url: str, *, is_file: bool) -> str:
    if not _SIGNS.search(url):
        return url.strip()
    url, _, fragment = url.strip().replace("\n", "").partition("#")
    path, _, query = url.partition("?")
    if ";" in path or "(" in path:
        path = _SESSION_IN_PATH.sub("", path)
    if query:
        query = _telling_parameters(path, query, is_file=is_file)
    if fragment and _IDLE.fullmatch(fragment):
        fragment = ""
    return unquote(path + (query and f"?{query}") + (fragment and f"#{fragment}"))


def _telling_parameters(path: str, query: str, *, is_file: bool) -> str:
    idle = [_BUSTING, _IDLE] if is_file else [_IDLE]
    if _STATIC_FILE.search(path):
        idle = [_BUSTING, _STAMP, _IDLE] + [_RELEASE] * path.endswith(("js", "css"))
    kept = query.split("&")
    for pattern in idle:
        kept = list(filterfalse(pattern.fullmatch, kept))
    return "&".join(sorted(kept, key=lambda part: part.partition("=")[0])).replace("+", " ")


def is_same_list(url: str, other: str) -> bool:
    """Whether two addresses differ at most in their query and a page number.

    >>> is_same_list("https://example.com/news/page/2/", "https://example.com/news?tag=tea")
    True
    """
    one, two = (
        (each.netloc, _PAGE_NUMBER.sub("", each.path.rstrip("/"))) for each in map(urlsplit, (url, other))
    )
    return one == two
