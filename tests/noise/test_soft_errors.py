import json
import random
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sitesift.document import read
from sitesift.model.options import Scope
from sitesift.model.pages import Page
from sitesift.noise.soft_errors import soft_error, wording

URL = "https://shop.example/kettle"
MENU = "".join(f'<a href="/{n}">Department number {n}</a> ' for n in range(120))
FEATURES = "".join(
    f"<p>Feature {n}: it holds {n}.5 litres and boils in {n + 1} minutes.</p>" for n in range(60)
)
PROSE = "".join(
    f"<p>Step {n} is to read the logs of the proxy and then those of the app.</p>" for n in range(40)
)
PASSWORD = '<form><input name="user"><input type="password"><button>Go</button></form>'


def bare(title, body, head=""):
    return f"<!doctype html><html><head><title>{title}</title>{head}</head><body>{body}</body></html>"


def framed(main, title="Acme shop", header=""):
    frame = f"<header>{header}<nav>{MENU}</nav></header><main>{main}</main><footer>Returns are free.</footer>"
    return bare(title, frame)


SHOP = framed(f"<h1>Steel kettle</h1>{FEATURES}")


def document(body, address=URL, content_type="text/html", **scope):
    return read(Page(body.encode() if isinstance(body, str) else body, address, content_type), Scope(**scope))


def verdict(body, baseline=SHOP, *, url=URL, reached=None, browser=False, content_type="text/html", **scope):
    earlier = baseline and (lambda: document(baseline, url, content_type, **scope))
    page = document(body, reached or url, content_type, **scope)
    return soft_error(page, earlier, requested_url=url, browser=browser, changed=bool(baseline))


ERROR_PAGES = [
    ("", "empty"),
    (" \r\n", "empty"),
    ("<html><head></head><body></body></html>", "empty"),
    (bare("502 Bad Gateway", "<center><h1>502 Bad Gateway</h1></center><hr>nginx"), "error page"),
    (bare("shop.example | 522: Connection timed out", "<h1>Connection timed out</h1>"), "error page"),
    ("Service Unavailable", "error page"),
    ("upstream connect error or disconnect/reset before headers", "error page"),
    (bare("Acme", "<h1>Error establishing a database connection</h1>"), "error page"),
    (bare("Fehler", "<p>Es ist leider ein Fehler aufgetreten.</p>"), "error page"),
    (bare("Runtime Error", f"<h1>Server Error in '/' Application.</h1>{PROSE}"), "error page"),
    (bare("系统错误", "<p>系统繁忙，请稍后再试</p>"), "error page"),
    (framed("<h1>Oops! That page can’t be found.</h1><p>Try a search.</p>"), "not-found"),
    (framed("<h2>404</h2><p>Nothing lives here.</p>"), "not-found"),
    (framed("<p>Désolé.</p>", "Page introuvable - Acme"), "not-found"),
    (bare("Страница не найдена", "<p>Вернитесь на главную</p>"), "not-found"),
    (bare("Acme", "<h1>We’ll be back soon!</h1><p>We are improving the shop.</p>"), "maintenance"),
    ("Briefly unavailable for scheduled maintenance. Check back in a minute.", "maintenance"),
    (bare("お知らせ", "<h1>ただいまメンテナンス中です</h1>"), "maintenance"),
    (bare("Welcome to nginx!", "<h1>Welcome to nginx!</h1><p>The web server is installed.</p>"), "default"),
    (bare("Apache2 Ubuntu Default Page: It works", PROSE), "default"),
    (bare("shop.example", "<h1>shop.example</h1><p>This domain may be for sale!</p>"), "parked"),
    (bare("Just a moment...", "<noscript>Enable JavaScript</noscript>"), "bot wall"),
    (bare("Chwileczkę", "<p>Trwa weryfikacja</p><script>window._cf_chl_opt = {}</script>"), "bot wall"),
    (bare("", '<iframe src="/_Incapsula_Resource?x=1"></iframe>'), "bot wall"),
    (bare("Access Denied", "<h1>Access Denied</h1>Reference #18.2d"), "bot wall"),
    (bare("Acme", "<p>Please confirm you are a human to go on shopping with us today.</p>"), "bot wall"),
    (bare("Before you continue to Acme", "<p>We use cookies.</p><button>Accept all</button>"), "consent"),
    (framed(f"<h1>Sign in to your account</h1>{PASSWORD}"), "login"),
    (bare("ログイン", PASSWORD), "login"),
    (bare("", "", '<meta http-equiv="refresh" content="0; url=/new">'), "redirects"),
    (bare("", '<script>location.replace("/new")</script>'), "redirects"),
    ('<html><body>You are being <a href="/new">redirected</a>.</body></html>', "redirects"),
    (bare("Acme", '<div id="root"></div><script src="/app.js"></script>'), "--browser"),
    (bare("Acme", '<div class="x">Loading…</div><script src="/app.js"></script>'), "--browser"),
    ('{"message": "Internal server error"}', "error page"),
    ('<?xml version="1.0"?><Error><Code>AccessDenied</Code></Error>', "error page"),
    (random.Random(0).randbytes(5000), "binary"),
    (SHOP[: SHOP.index("<p>Feature 30") + 2], "first part"),
]


@pytest.mark.parametrize("baseline", [SHOP, None], ids=["later", "first"])
@pytest.mark.parametrize(("body", "named"), ERROR_PAGES, ids=range(len(ERROR_PAGES)))
def test_an_error_page_fails_the_check(body, named, baseline):
    assert named in verdict(body, baseline)


@pytest.mark.parametrize(
    "body",
    [
        framed("<div>An error occurred while we drew this. Try again later.</div>"),
        framed(f"<h1>Members only</h1>{PASSWORD}"),
        bare("Hiba", "<p>Kérjük, próbálja újra később.</p>"),
        "undefined",
        SHOP[: SHOP.index("<p>Feature 30")],
        SHOP[: SHOP.index("litres")].replace("Feature 0", "Feature zero"),
    ],
    ids=range(6),
)
def test_an_error_that_would_pass_alone_is_found_by_its_baseline(body):
    assert verdict(body)


REAL_PAGES = [
    framed("<h1>Steel kettle</h1><p>We no longer sell this.</p>").removesuffix("</body></html>"),
    framed("<h1>Steel kettle</h1><p>Temporarily unavailable. More are on their way.</p>"),
    framed("<h1>Jobs</h1><p>No openings at present.</p>"),
    bare("Acme has closed", "<p>Thank you for twenty good years.</p>"),
    framed(f"<h1>502 Bad Gateway</h1>{PROSE}", "502 Bad Gateway - Handbook"),
    framed(f"<h1>CAPTCHA</h1>{PROSE}<code>window._cf_chl_opt</code>", "CAPTCHA"),
    bare("Why a page is not found, and six cures", "<h1>Why a page is not found, and six cures</h1>"),
    framed("<h1>Steel kettle</h1><p>19.99 EUR</p>", header=f"<h2>Log in</h2>{PASSWORD}"),
    bare("Kettle", '<a href="/login">Sign in</a><h1>Kettle</h1><p>19.99 EUR</p>'),
    bare("Rooms", "<h1>Room 404</h1><p>Free from Monday.</p>"),
    bare("Is it Friday?", "<h1>No</h1>"),
    bare("Webcam", '<img src="now.jpg">', '<meta http-equiv="refresh" content="5">'),
    bare("Contact", '<h1>Write to us</h1><textarea></textarea><div class="g-recaptcha"></div>'),
    bare("Build", "<p>Passed, with 0 errors.</p>"),
]


@pytest.mark.parametrize("baseline", [SHOP, None], ids=["later", "first"])
@pytest.mark.parametrize("body", REAL_PAGES, ids=range(len(REAL_PAGES)))
def test_a_real_page_passes(body, baseline):
    assert verdict(body, baseline) is None


def pass_report(news, heading="<h1>Mountain pass</h1>"):
    return bare("Mountain pass", f'<nav><a href="/">Home</a></nav><main>{heading}{news}</main>')


OPEN = "<p>The pass is open to all vehicles, and has been since the snow was cleared in the spring.</p>"


@pytest.mark.parametrize("heading", ["<h1>Mountain pass</h1>", "<h2>Road report</h2>"])
@pytest.mark.parametrize(
    "news",
    [
        "<p>Access restricted. Chains are needed.</p>",
        "<p>Under maintenance.</p>",
        "<h2>Service unavailable</h2>",
        "<p>Zugriff verweigert.</p>",
    ],
)
def test_short_news_under_the_pages_own_title_and_heading_is_a_change(news, heading):
    assert verdict(pass_report(news, heading), pass_report(OPEN, heading)) is None


@pytest.mark.parametrize(
    ("news", "heading"),
    [
        (f"<p>Please log in to continue.</p>{PASSWORD}", "<h1>Mountain pass</h1>"),
        ('<p>Verify that you are human.</p><div class="h-captcha"></div>', "<h1>Mountain pass</h1>"),
        ("<p>Internal server error</p>", '<h1><a href="/">Roads</a></h1>'),
        ("<p>Internal server error</p>", ""),
        ("<p>503 Service Unavailable</p>", "<h1>Mountain pass</h1>"),
    ],
)
def test_a_form_or_the_sites_name_does_not_make_a_wall_the_page(news, heading):
    assert verdict(pass_report(news, heading), pass_report(OPEN, heading))


def test_the_sites_name_in_the_header_does_not_make_an_error_the_page():
    def served(main):
        return bare("Roads", f"<header><h1>Roads</h1></header>{main}")

    assert verdict(served("<h2>503 Service Unavailable</h2>"), served(f"<h2>Mountain pass</h2>{OPEN}"))


def test_a_page_may_have_the_name_of_a_wall():
    def security_check(text):
        return bare("Security check", f'<nav><a href="/">Home</a></nav><h1>Security check</h1>{text}')

    assert verdict(security_check("<p>The wait at Terminal 1 is 12 minutes."), None) is None
    assert verdict(security_check("<p>Go on below.<form><img src=/c.png><input></form>"), None)
    assert verdict(security_check("<p>Please verify that you are human."), None)


def test_every_refusal_says_how_to_overrule_it():
    assert all("--any-page" in verdict(body) for body, _ in ERROR_PAGES)


def test_a_notice_on_a_page_that_is_otherwise_whole_is_a_change():
    assert verdict(SHOP.replace("<main>", "<main><h1>Scheduled maintenance</h1>")) is None


@pytest.mark.parametrize("baseline", [bare("Acme status", "<h1>All systems operational</h1>"), None])
def test_a_status_page_may_announce_an_outage(baseline):
    assert verdict(bare("Acme status", "<h1>Service unavailable</h1>"), baseline) is None


def test_a_status_page_can_itself_be_down():
    baseline = bare("Acme status", "<h1>All systems operational</h1>")
    assert verdict(
        bare("502 Bad Gateway", "<h1>502 Bad Gateway</h1>"), baseline, url="https://status.example/"
    )


def test_a_login_page_that_the_user_chose_is_real():
    login = bare("Sign in", f"<h1>Sign in</h1>{PASSWORD}<p>Version 2</p>")
    assert verdict(login, None, url="https://shop.example/account/login") is None
    assert verdict(login, login.replace("Version 2", "Version 1")) is None


def test_a_redirect_to_a_login_address_fails_in_any_language_and_shows_no_address():
    why = verdict(bare("Acme", "<p>Üdvözöljük</p>"), reached="https://id.example/oauth2/start?token=secret")
    assert "login" in why
    assert "secret" not in why


def test_the_message_names_an_option_that_is_not_in_use():
    wall = bare("Just a moment...", "")
    assert "--impersonate" in verdict(wall)
    assert "--browser" not in verdict(wall, browser=True)


def test_the_whole_page_is_judged_whatever_part_is_watched():
    assert verdict(SHOP.replace("Steel kettle", "Error"), select=("h1",)) is None
    assert verdict(bare("Access denied", ""), select=("#price",))


def test_a_normal_page_never_costs_a_read_of_the_baseline():
    assert soft_error(document(SHOP), pytest.fail, requested_url=URL, browser=False) is None


def test_a_page_that_never_had_end_tags_is_not_cut_off():
    assert (
        verdict("<html><body><div><p>Open until five", "<html><body><div><p>Open until half past six") is None
    )


@pytest.mark.parametrize(
    ("whole", "content_type"),
    [
        (json.dumps({"items": list(range(100))}), "application/json"),
        (f"<?xml version='1.0'?><items>{'<item>Kettle</item>' * 20}</items>", "application/xml"),
        (f"<rss><channel>{'<item><title>Kettle</title></item>' * 20}</channel></rss>", "application/rss+xml"),
    ],
    ids=["json", "xml", "feed"],
)
def test_data_that_stops_midway_is_cut_off(whole, content_type):
    assert verdict(whole, whole, content_type=content_type) is None
    assert "first part" in verdict(whole[:200], whole, content_type=content_type)


@pytest.mark.parametrize(
    ("body", "baseline", "fails"),
    [
        ({"error": {"code": 429}, "data": None}, {"data": [1, 2]}, True),
        ({"code": 500, "msg": "x", "data": []}, {"code": 200, "msg": "ok", "data": [1]}, True),
        ({"code": 200, "msg": "ok", "data": []}, {"code": 200, "msg": "ok", "data": [1]}, False),
        ({"title": "New title"}, {"title": "Old title", "body": "Text"}, False),
        ({"errors": ["slow"], "data": [1]}, {"data": [1, 2]}, False),
        ({"status": "error", "error": "disk full"}, {"status": "ok"}, False),
        ([], [1, 2], False),
        ({"slots": [], "message": "Fully booked until May"}, {"slots": ["10:00"]}, False),
        ({"slots": [], "message": "Not found"}, {"slots": ["10:00"]}, False),
        ({"slots": [], "message": "Internal server error"}, {"slots": ["10:00"]}, True),
        ({"message": "Come back later"}, {"slots": ["10:00"]}, True),
    ],
)
def test_json_fails_only_when_an_error_replaces_the_data(body, baseline, fails):
    assert bool(verdict(json.dumps(body), json.dumps(baseline), content_type="application/json")) == fails


@settings(derandomize=True)
@given(st.text() | st.text("aé_-’ 页²\n"))
def test_words_are_the_runs_of_letters_and_digits(text):
    assert wording._words(text) == re.findall(r"[^\W_]+", text.lower())


def test_an_edit_that_mentions_an_error_does_not_read_the_whole_page(monkeypatch):
    monkeypatch.setattr("sitesift.noise.soft_errors.page_view._text_lines", pytest.fail)
    edited = SHOP.replace("Feature 7:", "Feature 7, which shows error 404 if it is empty:")
    assert verdict(edited) is None


def test_an_error_that_is_longer_than_what_it_replaced_is_known_by_its_heading():
    error = framed("<h2>Page not found</h2><p>Try a search, or go back to the front of the shop.</p>")
    assert "not-found" in verdict(error, framed("<p>The steel kettle costs 19.99 and is in stock.</p>"))
