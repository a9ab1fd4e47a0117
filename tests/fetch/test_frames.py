import threading

import pytest

from sitesift.document.parsed import ParsedPage
from sitesift.document.reading import read
from sitesift.errors import FetchError
from sitesift.model.addresses import AddressPolicy
from sitesift.model.options import Scope
from tests.fetch.clients import Client
from tests.sites import Response

LATE = "<p id=late>…</p><script>setTimeout(() => late.textContent = '{}', 900)</script>"


def texts(page, *selectors):
    return [block.text for block in read(page, Scope(select=selectors)).blocks]


def component(name, shadow):
    return f"""<script>customElements.define("{name}", class extends HTMLElement {{
        constructor() {{ super(); this.attachShadow({{mode: "open"}}).innerHTML = `{shadow}`; }}
    }})</script>"""


def test_frames_of_every_kind_are_read_in_their_places(fetch, site, other):
    away = f"http://widgets.test:{other.port}"
    site["/"] = f"""<h1>Top</h1>
    <p class=intro>Before <iframe id=booking src="{away}/app/?at=1"></iframe> after</p>
    <iframe srcdoc="<p>Inline</p><plaintext>Raw"></iframe><iframe id=written></iframe>
    <script>written.contentDocument.body.innerHTML = "<p>Written</p>"</script>
    <div style="height: 20000px"></div><iframe loading=lazy src=/lazy></iframe>
    <iframe class=lazyload data-src=/scripted></iframe><p>End"""
    other["/app/"] = f"""<title>App</title><base href=/app/v2/><style>h1, s + b {{ display: none }}</style>
    <p><a href=slot?n=1>Monday</a> <s>9</s><b>secret</b><img src=a.png srcset="a.png 1x, /b,c.png 2x">
    <input type=password value=hunter2><iframe src={site.url("/inner")}></iframe>{LATE.format("Settled")}"""
    site["/inner"], site["/lazy"], site["/scripted"] = "<p>Nested", "<p>Lazy", "<p>Scripted"
    reply = fetch(site.url(), browser=True, auth="ann:secret", headers={"X-Key": "secret"})

    found = [text for text in texts(reply.page) if not text.startswith(("[image]", "Monday"))]
    assert found == [
        *(
            "Top",
            "Before",
            "Nested",
            "Settled",
            "after",
            "Inline",
            "Raw",
            "Written",
            "Lazy",
            "Scripted",
            "End",
        )
    ]
    dom = ParsedPage(reply.page).dom
    assert dom.select_one(".intro #booking a").attr("href") == f"{away}/app/v2/slot?n=1"
    assert dom.select_one("#booking img").attr("srcset") == f"{away}/app/v2/a.png 1x, {away}/b,c.png 2x"
    assert [each.text for each in dom.select("[data-sitesift-style=concealed]")] == ["secret"]
    assert not dom.select("style, base, title")
    assert b"hunter2" not in reply.page.body
    assert b"Monday" not in reply.unflattened.body
    assert b'<iframe loading="lazy" src="/lazy">' in reply.unflattened.body
    assert not any({"authorization", "x-key"} & each.headers.keys() for each in other.requests)


def test_a_frameset_is_read_as_one_page(fetch, site):
    site["/"] = (
        "<frameset cols=20%,*><frame src=/menu><frameset rows=*><frame src=/main></frameset></frameset>"
    )
    site["/menu"], site["/main"] = "<p>Menu", "<frameset rows=*><frame src=/news></frameset>"
    site["/news"] = "<h1>News</h1>"
    assert texts(fetch(site.url(), browser=True).page) == ["Menu", "News"]


def test_hidden_tiny_advert_chat_and_captcha_frames_are_neither_read_nor_awaited(fetch, site):
    site["/noise"] = """<p id=n>Noise</p><script>let count = 0;
        setInterval(() => { n.append("!"); if (++count == 100) fetch("/waited") }, 80)</script>"""
    site["/"] = """<p>Own</p><iframe src=/noise hidden></iframe><iframe src=/noise width=1 height=1></iframe>
    <div style="visibility: hidden"><iframe src=/noise></iframe></div>
    <iframe src=/noise style="position: absolute; left: -9999px"></iframe>
    <div class=ad-slot><iframe src=/noise></iframe></div><iframe src=/noise title=Advertisement></iframe>
    <iframe id=google_ads_iframe_1 src=/noise></iframe>
    <div class=g-recaptcha><iframe src=/noise></iframe></div>
    <div style="position: fixed; right: 20px; bottom: 90px"><iframe src=/noise height=500></iframe></div>
    <div style="position: fixed; inset: 0 auto 0 0"><iframe srcdoc="Side panel"></iframe></div>
    <iframe srcdoc="Buy now" width=728 height=90 frameborder=0></iframe>"""
    assert texts(fetch(site.url(), browser=True).page) == ["Own", "Side panel"]
    assert not site.hits("/waited")


def test_frames_that_fail_hang_or_are_refused_leave_the_rest_to_be_read(site, other):
    over = threading.Event()
    site["/never"] = lambda request: over.wait(30) and "<p>Too late"
    site["/error"], site["/good"], other["/"] = Response("<p>Oops", 500), "<p>Good", "<p>Private"
    site["/spin"] = "<p>Spinning<script>setTimeout(() => { for (;;); })</script>"
    sources = (
        "/never",
        "/error",
        f"http://inside.test:{other.port}/",
        f"http://spin.test:{site.port}/spin",
        "/good",
    )
    site["/"] = "<p>Own</p>" + "".join(f"<iframe src={source}></iframe>" for source in sources)
    policy = AddressPolicy.of(f"127.0.0.1:{site.port}, spin.test:{site.port}")
    with Client(timeout=18) as client:
        page = client.fetch(site.url(), policy, browser=True).page
    over.set()
    assert texts(page) == ["Own", "Good"]
    assert len(ParsedPage(page).dom.select("[data-sitesift-failed]")) == 4
    assert not other.requests


def test_the_limit_on_size_is_for_the_page_with_its_frames(fetch, site):
    site["/big"] = "<p hidden id=p></p><script>p.textContent = 'x'.repeat(7e6)</script>"
    site["/"] = "<iframe src=/big></iframe>" * 3
    with pytest.raises(FetchError, match="larger than"):
        fetch(site.url(), browser=True)


def test_shadow_roots_are_read_as_they_are_drawn(fetch, site):
    card = """<style>p { display: none } .was { text-decoration: line-through }</style>
    <h2><slot name=title>Untitled</slot></h2><slot name=note>No note</slot><p>Tooltip</p>
    <div><span class=was>20</span> <x-price></x-price></div><input type=password value=hunter2>"""
    site["/"] = f"""{component("x-price", "<b>…</b>")}{component("x-card", card)}
    {component("x-row", "<li>Inner <a href=/b>link</a></li><tr><td>cell")}
    <x-card><i slot=title>Kettle</i><i slot=nowhere>Unassigned</i>
    <script type=application/ld+json>{{}}</script></x-card>
    <p>Shown &lt;b&gt;</p>
    <div><template shadowrootmode=open>Declared <iframe srcdoc=Framed></iframe></template></div>
    <ul><li id=row><a href=/a><x-row></x-row></a></li></ul>
    <script>let n = 12; const price = document.querySelector("x-card").shadowRoot.querySelector("x-price");
    const timer = setInterval(() => {{
        price.shadowRoot.firstChild.textContent = ++n; n < 22 || clearInterval(timer) }}, 90)
    </script>"""
    page = fetch(site.url(), browser=True).page
    assert texts(page) == [
        *("Kettle", "No note", "Tooltip", "20 22", "Shown <b>", "Declared", "Framed", "Inner link", "cell")
    ]
    dom = ParsedPage(page).dom
    styles = {
        each.text: each.attr("data-sitesift-style") for each in dom.select("body [data-sitesift-style]")
    }
    assert styles == {"Tooltip": "concealed", "20": "struck"}
    assert texts(page, "#row x-row") == ["Inner link", "cell"]
    assert dom.select("x-card script[type]")
    assert not dom.select("style")
    assert not dom.select_one("x-card input").attr("value")
