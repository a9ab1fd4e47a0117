"""The kinds of soft error, and the scripts by which a bot wall is known. Their words are in the lexicon."""

from enum import Enum, auto


class Trouble(Enum):
    """Why a page is not the one that was asked for."""

    BOT_WALL = auto()
    CONSENT_WALL = auto()
    LOGIN = auto()
    REDIRECT = auto()
    APP_SHELL = auto()
    PLACEHOLDER = auto()
    MAINTENANCE = auto()
    NOT_FOUND = auto()
    ERROR = auto()
    BLANK = auto()
    CUT_OFF = auto()
    JUNK = auto()


# What the challenge pages of bot-protection vendors load, in lower case.
CHALLENGES = (
    b"_cf_chl_opt", b"cf-browser-verification", b"captcha-delivery.com", b"px-captcha", b"anubis_challenge",
    b"sucuri_cloudproxy", b"/.well-known/sgcaptcha", b"bm-verify", b"sec-if-cpt", b"gokuprops",
    b"validate.perfdrive.com", b"/errors/validatecaptcha", b"/showcaptcha", b"acw_sc__v2", b"__jsl_clearance",
)  # fmt: skip
# Real pages load these too, so they count only on a page that says next to nothing.
GUARDS = (
    b"_incapsula_resource", b"awswaf.com", b"ddos-guard", b"kpsdk", b"bobcmn", b"/tspd/", b"queue-it.net",
    b"g-recaptcha", b"h-captcha", b"cf-turnstile", b"geetest", b"slowaes.decrypt", b"$_ts", b"qrator",
)  # fmt: skip
