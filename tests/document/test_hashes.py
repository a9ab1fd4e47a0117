"""Hashes are stored, so a change to how pages are read, or to how the parser spells them, must be meant."""

import pytest

import sitesift

PAGES = {
    "article": """<!DOCTYPE html><title>Tide tables</title><link rel=stylesheet href="/site.css?v=3">
        <nav><a href="/?utm_source=menu">Home</a></nav><main><h1 class="big wide">Tides</h1>
        <p>High water&nbsp;at <b>6:10</b>, caf&eacute; open<br>until noon<img src=/chart.png alt=Chart>
        <ol start=2><li>Moor<li>Pay</ol><pre>ebb\nflood</pre></main><script>track("visit")</script>""",
    "shop": """<title>茶屋</title><div class=card><h2>煎茶</h2><span>¥</span><span>980</span></div>
        <table><tr><th>Size<td><p>100 g</table><div class=faq hidden>Steep for a minute.</div>
        <form action=/cart method=post><input type=hidden name=token value=x><button disabled>Buy</form>
        <svg viewBox="0 0 9 9"><path d="M0 0"/></svg><style>h2 { color : green }</style>""",
    "json": '{"plots": [{"name": "North", "rent": 40.50}, {"rent": 7}], "open": true}',
    "feed": """<rss><channel><title>Notices</title><item><title>Water off</title><link>/water</link>
        <description>See &lt;a href="/map"&gt;the map&lt;/a&gt;</description></item></channel></rss>""",
}
NAMES = ("content", "structural", "cosmetic", "behavioral", "order")


@pytest.mark.parametrize(
    ("page", "scope", "stored"),
    [
        ("article", {}, "22c2b327 2f7d0aa8 a538a530 d202a27d 03fd29c3"),
        ("shop", {}, "69c3980f 6151ab8b 00a81537 5a718aa5 2416827c"),
        ("json", {}, "55942878 e3b0c442 e3b0c442 e3b0c442 53753bba"),
        ("feed", {}, "6c529548 b0d23fe5 e3b0c442 e3b0c442 f11cab10"),
        ("article", {"main_content": True}, "44083bd1 c10a5cbb a538a530 d202a27d 6d7aebae"),
        ("shop", {"select": "td, h2", "ignore": "p"}, "88b24c54 5081bf28 e3b0c442 e3b0c442 0802841d"),
    ],
)
def test_pages_hash_as_they_are_stored(page, scope, stored):
    hashes = sitesift.diff(PAGES[page], PAGES[page], **scope).new_hashes
    assert [hashes[name][:8] for name in NAMES] == stored.split()
