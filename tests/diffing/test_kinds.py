"""Each difference is found, and is of the right kind."""

import pytest

from sitesift.api.diffs import diff

RSS = "<rss><channel><title>News</title>{}</channel></rss>"
ATOM = '<feed xmlns="http://www.w3.org/2005/Atom"><title>News</title>{}</feed>'
ONE = "<item><title>One</title><link>/1</link><description>First story</description></item>"
TWO = "<item><title>Two</title><link>/2</link><description>Second story</description></item>"
CARD = '<div class="card"><div class="name">{}</div><div class="price">{}</div><a href="/cart">Buy</a></div>'
LONG = "Refunds are paid within thirty days of the return reaching our warehouse"


def pair(template, old, new):
    return template.replace("@@", old), template.replace("@@", new)


MEANINGLESS = {
    "comment": pair("<p>Ke@@ttle", "", "<!-- <p>built 12:00</p> -->"),
    "attribute order and quoting": (
        "<a class='a b' href=/x title=T>x</a>",
        '<A TITLE="T" href="/x" class="b  a">x</A>',
    ),
    "indentation": pair("<ul>@@<li>@@a@@</li>@@<li>b</li></ul>", "", "\n  "),
    "space between links": pair("<a href=/a>Home</a>@@<a href=/b>About</a>", "", "\n"),
    "space between spans": pair("<span>Price</span>@@<span>$</span>@@<span>5</span>", "", " "),
    "space between cells": pair("<table><tr><td>a</td>@@<td>@@b</td></table>", "", "\n"),
    "space between buttons": pair("<button>Yes</button>@@<button>No</button>", "", " "),
    "wrapped Japanese": pair("<p>申請書の@@受付", "", "\n"),
    "invisible characters": ("<p>Donaudampfer 5 kg", "<p>Donau&shy;damp<wbr>fer\u200b 5\u202fkg\ufeff"),
    "Unicode form": pair("<p>caf@@", "é", "e\u0301"),
    "entities": pair("<p>@@", "&lt;é&amp;", "&#60;&eacute;&#x26;"),
    "optional tags": (
        "<title>T</title><table><tr><td>a</table><p>b",
        "<!doctype html><html><head><title>T</title></head>"
        "<body><table><tbody><tr><td>a</td></tr></tbody></table><p>b</p></body></html>",
    ),
    "boolean attribute": pair("<button @@>Buy</button>", "disabled", 'disabled="disabled"'),
    "default types": pair("<script @@>a()</script><style @@>p{top:0}</style>", "", 'nonce="x"'),
    "script type": pair("<script @@>a()</script>", "", 'type="text/javascript"'),
    "script layout": pair(
        "<script>@@</script>", "if (a) {\n  go('x'); // Now.\n}", 'if(a){/* Go. */go("x")}'
    ),
    "token in a script": pair(
        '<script>app={"csrfToken": "@@", nonce: "@@"}</script>', "a8Fk29dLq0", "Zx81bQ0pp3"
    ),
    "style sheet layout": pair("<style>@@</style>", "/* v1 */ p {\n color: red;\n}", "p{color:red}"),
    "style attribute layout": pair('<p style="@@">a', "color: red; top: 0;", "top:0;color:red"),
    "hidden input": pair('<form><input type=HIDDEN name=__VIEWSTATE value="@@"></form>', "a1", "b2"),
    "hidden input added": pair("<form>@@</form>", "", "<input type=hidden name=t value=1>"),
    "hidden token": pair('<p>a<div style="display: none">request @@</div>', "81f3", "9c0d"),
    "meta token": pair('<meta name="request-id" content="@@"><p>a', "81f3", "9c0d"),
    "ids and data": pair('<label id="x@@" for="y@@" data-t="@@" aria-controls="@@">a</label>', "1", "2"),
    "JSON-LD key order": pair(
        '<script type="application/ld+json">@@</script>', '{"a":1,"b":"é"}', '{"b": "\\u00e9", "a": 1}'
    ),
    "session in a path": pair('<a href="/cart;jsessionid=@@?item=4">a</a>', "A1", "B2"),
    "session in an action": pair('<form action="/go?PHPSESSID=@@"></form>', "a1", "b2"),
    "tracking added": pair('<a href="/a@@#top">a</a>', "", "?utm_source=x&amp;fbclid=1"),
    "parameter order": pair('<a href="/a?@@">a</a>', "x=1&y=2", "y=2&x=1"),
    "bare cache buster": pair(
        '<script src="/a.js?@@"></script><img src="/a.png?@@">', "1714550400", "1714636800"
    ),
    "cache buster in srcset": pair('<img srcset="/a.png?v=@@ 1x, /b.png?v=@@ 2x">', "1", "2"),
    "cache buster in CSS": pair(
        "<style>p{background:url(/a.png?v=@@)}</style><p style=\"background:url('/b.png?t=@@')\">a", "1", "2"
    ),
    "stamp under any name": pair('<img src="/a.png?d=@@">', "1714550400", "1714636800"),
    "short session": pair('<a href="/a?sid=@@">a</a>', "9f2c41d7ab03", "77e0b1c5d2f4"),
    "signed image": pair('<img src="/a?id=1&X-Amz-Signature=@@&Expires=@@">', "1", "2"),
    "lazy placeholder": pair('<img src="data:image/gif;base64,@@" data-src="/a.png">', "AA", "BB"),
    "tracking pixel": pair('<img src="/p?visit=@@" width=1 height=1>', "1", "2"),
    "e-mail key": pair('<p><span data-cfemail="@@">[email protected]</span>', "00614062", "01604163"),
    "template": pair("<template><p>@@</p></template>", "a", "b"),
    "JSON numbers": pair('{"a": @@}', "[1.50, 1e3]", "[1.5, 1000]"),
    "XML prefixes": (
        '<?xml version="1.0"?><a:r xmlns:a="u"><a:x p="1" q="2">t</a:x></a:r>',
        "<?xml version='1.0'?>\n<r xmlns='u'>\n<x q='2' p='1'><![CDATA[t]]></x><!-- c --></r>",
    ),
    "RSS dates": pair(
        RSS.format("<lastBuildDate>@@</lastBuildDate><pubDate>@@</pubDate>" + ONE), "Mon", "Tue"
    ),
    "Atom date": pair(ATOM.format("<updated>@@</updated><entry><title>a</title></entry>"), "2024", "2025"),
    "pixel sized in CSS": pair(
        '<img src="/p?n=@@" style="width:1px"><img src="/q?n=@@" height=1px>', "1", "2"
    ),
    "ids in a drawing": pair('<svg><g fill="url(#g@@)"></g></svg>', "1", "2"),
    "frame's name and cache buster": pair('<iframe name="f@@" src="/a?cb=@@"></iframe>', "81", "92"),
    "nameless stamp": pair('<img src="/cam.php?@@">', "1714550400", "0.8714636800"),
    "digest of a style sheet": pair('<link rel=stylesheet href="/a.css?id=@@">', "9f2c" * 5, "77e0" * 5),
    "release of a script": pair('<script src="/a.js?release=@@"></script>', "1.2.3", "1.2.4"),
    "token in a link": pair('<a href="/out?token=@@&form_key=@@">a</a>', "9f2c" * 5, "77e0" * 5),
    "spelling of a link": pair('<a href="@@">a</a>', "/s/t?q=a+b", "/s\n/t?q=a%20b"),
    "empty attributes": pair("<p @@>a", "", 'title="" class=""'),
    "request id in a script": pair("<script>window.__CF$cv$params={r:'@@'}</script>", "81f3", "9c0d"),
    "e-mail cloak": pair("<script>var addy@@ = 'a'; show('cloak@@', addy@@)</script>", "81f3", "9c0d"),
    "entities in a feed's title": pair(
        RSS.format("<item><title>@@</title></item>"), "<![CDATA[A &amp; B]]>", "A &amp; B"
    ),
    "date of a sloppy feed": pair(
        RSS.format("<lastBuildDate>@@</lastBuildDate><item><title>A & B&nbsp;\v</title></item>"), "Mon", "Tue"
    ),
    "line ends": ("a\r\nb\r\n", "a\n\nb"),
}

CONTENT = {
    "title": pair("<title>@@</title><p>a", "Open", "Closed"),
    "letter case": pair("<p>@@", "US", "us"),
    "space in a word": pair("<p>It is @@", "now here", "nowhere"),
    "sign": pair("<p>@@5 °C", "", "-"),
    "superscript digit": pair("<p>10@@", "2", "²"),
    "alt text": pair('<img src=/a.png alt="@@">', "Red", "Blue"),
    "image by query": pair('<img src="/chart.php?id=@@">', "1", "2"),
    "lazy image": pair('<img src=/blank.gif data-src="/@@.png">', "a", "b"),
    "inline image": pair('<img src="data:image/png;base64,@@">', "AA", "BB"),
    "image by srcset": pair('<img srcset="/@@.png 1x">', "a", "b"),
    "picture's source": pair('<picture><source srcset="/@@.webp"><img src=/x.png></picture>', "a", "b"),
    "input value": pair('<input type=submit value="@@">', "Buy", "Sold out"),
    "textarea": pair("<textarea>@@</textarea>", "<b>", "<i>"),
    "checked": pair("<input type=checkbox @@> Gift", "", "checked"),
    "selected": (
        "<select><option selected>S<option>M</select>",
        "<select><option>S<option selected>M</select>",
    ),
    "option disabled": pair("<select><option @@>M</select>", "", "disabled"),
    "shown by display": pair('<p style="@@">Sold out', "display:none", "display: block"),
    "shown as a flex box": pair('<p style="display:@@">Sold out', "none", "flex"),
    "shown inline": pair('<p>Desk <span style="@@">Sale</span>', "DISPLAY: NONE !important", ""),
    "long block hidden": pair(f"<p @@>{LONG}", "", "hidden"),
    "image shown": pair("<img src=/a.png @@>", "hidden", ""),
    "details": pair("<details><summary>Fee</summary>@@ EUR</details>", "5", "6"),
    "accordion": pair("<div class=accordion-body hidden>@@ EUR</div>", "5", "6"),
    "hidden prose": pair(f"<div hidden>{LONG} in @@</div>", "Leeds", "York"),
    "hidden sentence": pair("<div hidden><p>The fee is @@ EUR.</div>", "5", "6"),
    "hidden, but displayed": pair('<p hidden style="display: block">@@', "Sold out", "In stock"),
    "joined emoji": pair("<p>👩@@💻", "", "\u200d"),
    "poster": pair('<video src=/a.mp4 poster="/@@.jpg"></video>', "a", "b"),
    "area of a map": pair('<map><area href=/a alt="@@"></map>', "North", "South"),
    "option's label": pair("<select><option label=@@></select>", "Red", "Blue"),
    "text area's placeholder": pair("<textarea placeholder=@@></textarea>", "Ask", "Closed"),
    "after XHTML's empty script": pair('<?xml version="1.0"?><html><script src="/a.js"/><p>@@</p>', "a", "b"),
    "JSON rows regrouped": ("[[1, 2], [3]]", "[[1], [2, 3]]"),
    "JSON values swapped under one name": pair(
        '[{"name": "Shirt", "size": "S", "left": @@}]',
        '1}, {"name": "Shirt", "size": "M", "left": 0',
        '0}, {"name": "Shirt", "size": "M", "left": 1',
    ),
    "XML values swapped, nameless": pair(
        '<?xml version="1.0"?><r><i><a>S</a><n>@@</n></i></r>',
        "1</n></i><i><a>M</a><n>0",
        "0</n></i><i><a>M</a><n>1",
    ),
    "attribute in XML's running text": pair(
        '<?xml version="1.0"?><r>See <ref to="@@">this</ref></r>', "1", "2"
    ),
    "drawn text": pair("<svg><text>@@%</text></svg>", "5", "6"),
    "pre": pair("<pre>a\n@@\nc</pre>", "b", "x"),
    "after a script that writes one": pair(
        "<script><!--\nw('<script></script>')\n--></script><p>@@", "a", "b"
    ),
    "after a name with a bracket": pair("<a<b>x</a<b><p>@@", "a", "b"),
    "list start": pair("<ol @@><li>a</ol>", "", "start=4"),
    "list reversed": pair("<ol @@><li>a<li>b</ol>", "", "reversed"),
    "ranking": pair("<ol>@@</ol>", "<li>a<li>b", "<li>b<li>a"),
    "another column": pair("<table><tr><td>Mon@@</table>", "<td>x<td>", "<td><td>x"),
    "digits across cells": pair("<table><tr>@@</table>", "<td>1<td>23", "<td>12<td>3"),
    "values swapped under terms": (
        "<dl><dt>Oak<dd>In stock<dt>Ash<dd>Sold out</dl>",
        "<dl><dt>Oak<dd>Sold out<dt>Ash<dd>In stock</dl>",
    ),
    "prices swapped in cards": (
        CARD.format("Oak", 5) + CARD.format("Ash", 6),
        CARD.format("Oak", 6) + CARD.format("Ash", 5),
    ),
    "e-mail address": pair('<p><span data-cfemail="@@">[email protected]</span>', "00614062", "00614063"),
    "big number": pair('{"id": 900719925474099@@}', "2", "3"),
    "long fraction": pair('{"x": 0.1000000000000000000000000000000@@}', "1", "2"),
    "JSON type": pair('{"x": @@}', "1", '"1"'),
    "JSON null": pair('{"x": @@}', "null", '""'),
    "JSON key": pair('{"@@": 1}', "a", "b"),
    "JSON series": pair('{"x": @@}', "[1, 2]", "[2, 1]"),
    "JSON values swapped": ('[{"id":"a","n":1},{"id":"b","n":2}]', '[{"id":"a","n":2},{"id":"b","n":1}]'),
    "JSON values swapped, nameless": ('[{"x":1,"y":1},{"x":2,"y":2}]', '[{"x":1,"y":2},{"x":2,"y":1}]'),
    "XML values swapped": (
        '<?xml version="1.0"?><r><a><n>1</n></a><b><n>2</n></b></r>',
        '<?xml version="1.0"?><r><a><n>2</n></a><b><n>1</n></b></r>',
    ),
    "unlabelled XML": pair('<stock><item count="@@"/></stock>', "1", "2"),
    "malformed XML": pair('<?xml version="1.0"?><r><a n="@@"></r>', "1", "2"),
    "Atom XHTML": pair(
        ATOM.format('<entry><title>a</title><content type="xhtml"><div><p>@@</p></div></content></entry>'),
        "x",
        "y",
    ),
    "feed's own element": pair(
        RSS.format("<item><title>Flood</title><level>@@</level></item>"), "amber", "red"
    ),
}

STRUCTURAL = {
    "wrapper with a class": ("<p>a</p>", '<div class="box"><p>a</p></div>'),
    "link with a class": pair("<p>See @@ now", "the terms", '<a class="x" href="/t">the terms</a>'),
    "link on other words": ("<p><a href=/t>See</a> terms", "<p>See <a href=/t>terms</a>"),
    "link's fragment": pair('<a href="/t#@@">a</a>', "one", "two"),
    "link's version": pair('<a href="/docs?v=@@">a</a>', "1", "2"),
    "numbered session": pair('<a href="/talks?session=@@">a</a>', "12", "13"),
    "named policy": pair('<a href="/doc?policy=@@">a</a>', "privacy", "refund"),
    "link in a feed's text": pair(
        RSS.format('<item><description><![CDATA[<a href="/@@">a</a>]]></description></item>'), "1", "2"
    ),
    "records of one name reordered": (
        '[{"id":"a","n":1},{"id":"a","n":2}]',
        '[{"id":"a","n":2},{"id":"a","n":1}]',
    ),
    "short sid": pair('<a href="/story?sid=@@">a</a>', "12", "13"),
    "targets swapped": ("<a href=/1>a</a> <a href=/2>b</a>", "<a href=/2>a</a> <a href=/1>b</a>"),
    "heading level": ("<h2>a</h2>", "<h3>a</h3>"),
    "re-nested": ("<div><p>a</p></div><p>b</p>", "<div><p>a</p><p>b</p></div>"),
    "line break": pair("<p>a@@b", " ", "<br>"),
    "rule": pair("<p>a</p>@@<p>b</p>", "", "<hr>"),
    "paragraph split": pair("<p>One thing.@@Another.", " ", "<p>"),
    "paragraphs swapped": (f"<p>{LONG}<p>Call us<p>Thanks", f"<p>Thanks<p>Call us<p>{LONG}"),
    "plain list shuffled": pair("<h2>Jobs</h2><ul>@@</ul>", "<li>a<li>b<li>c", "<li>c<li>a<li>b"),
    "boxes shuffled": pair(
        "<h2>Jobs</h2>@@", "<div>a</div><div>b</div><div>c</div>", "<div>c</div><div>b</div><div>a</div>"
    ),
    "rows sorted": pair("<table>@@</table>", "<tr><td>a<td>1<tr><td>b<td>2", "<tr><td>b<td>2<tr><td>a<td>1"),
    "cards shuffled": (
        CARD.format("Oak", 5) + CARD.format("Ash", 6),
        CARD.format("Ash", 6) + CARD.format("Oak", 5),
    ),
    "sections swapped": (
        "<h2>A</h2><p>one<p>two<h2>B</h2><p>three",
        "<h2>B</h2><p>three<h2>A</h2><p>one<p>two",
    ),
    "feed reordered": (RSS.format(ONE + TWO), RSS.format(TWO + ONE)),
    "feed's link": (RSS.format(ONE), RSS.format(ONE.replace("/1", "/9"))),
    "records reordered": ('[{"id":"a","n":1},{"id":"b","n":2}]', '[{"id":"b","n":2},{"id":"a","n":1}]'),
}

COSMETIC = {
    "b to strong": ("<p><b>a</b> b", "<p><strong>a</strong> b"),
    "bold in a word": pair("<p>K@@tle", "et", "<b>et</b>"),
    "two styles in a word": pair("<p>K@@tle", "et", "<b><i>et</i></b>"),
    "bold on other words": ("<p><b>a</b> b", "<p>a <b>b</b>"),
    "bold in another block": ("<p><b>a</b><p>b", "<p>a<p><b>b</b>"),
    "word split into spans": pair("<p>@@ rocket", "NASA", "<span>NA</span><span>SA</span>"),
    "coloured span": pair("<p>a @@", "b", '<span style="color:red">b</span>'),
    "class": pair('<div class="@@"><p>a</div>', "light", "dark"),
    "class moved": ("<ul><li class=on>a<li>b</ul>", "<ul><li>a<li class=on>b</ul>"),
    "class of a link": pair('<a href=/a class="@@">a</a>', "", "new"),
    "style sheet": pair("<style>p{color:@@}</style>", "red", "blue"),
    "descendant selector": pair("<style>p@@.a{top:0}</style>", "", " "),
    "style sheet added": pair("@@<p>a", "", "<link rel=stylesheet href=/a.css>"),
    "layout by display": pair('<div style="display:@@">a</div>', "block", "flex"),
    "style of numbering": pair("<ol type=@@><li>a</ol>", "1", "a"),
    "image size": pair("<img src=/a.png width=@@>", "10", "20"),
    "icon redrawn": pair('<svg><path d="M@@ 0"/></svg>', "1", "2"),
    "details opened": pair("<details @@><summary>a</summary>b</details>", "", "open"),
}

BEHAVIORAL = {
    "script added": pair("<p>a</p>@@", "", "<script src=/a.js></script>"),
    "script's file": pair("<script src=/@@.js></script>", "a", "b"),
    "scripts swapped": pair(
        "@@", "<script>a()</script><script>b()</script>", "<script>b()</script><script>a()</script>"
    ),
    "address in a script": pair('<script>go("https://example.com/@@") // Go.</script>', "a", "b"),
    "JSON-LD": pair('<script type="application/ld+json">{"price": @@}</script>', "1", "2"),
    "handler": pair('<button onclick="@@()">a</button>', "a", "b"),
    "handler added": pair("<body @@><p>a", "", "onload=go()"),
    "script link": pair('<a href="javascript:@@()">a</a>', "a", "b"),
    "form action": pair('<form action="/@@"></form>', "a", "b"),
    "form method": pair("<form @@></form>", "", "method=POST"),
    "frame": pair('<iframe src="/embed?v=@@"></iframe>', "a", "b"),
    "embed added": pair("<p>a</p>@@", "", "<embed src=/a.swf width=10>"),
    "object": pair('<object data="/@@.pdf"></object>', "a", "b"),
    "refresh": pair('<meta http-equiv=refresh content="@@">', "5", "9"),
}

KINDS = {"content": CONTENT, "structural": STRUCTURAL, "cosmetic": COSMETIC, "behavioral": BEHAVIORAL}


def differing_hashes(found):
    return {name for name, digest in found.old_hashes.items() if digest != found.new_hashes[name]} - {"bytes"}


@pytest.mark.parametrize("name", MEANINGLESS)
def test_markup_that_means_nothing_changes_no_hash(name):
    found = diff(*MEANINGLESS[name])
    assert not found.changes
    assert not differing_hashes(found)


@pytest.mark.parametrize(("kind", "name"), [(kind, name) for kind, pairs in KINDS.items() for name in pairs])
def test_a_difference_is_of_one_kind_in_both_directions(kind, name):
    old, new = KINDS[kind][name]
    for found in (diff(old, new), diff(new, old)):
        assert found.kinds == [kind]
        assert differing_hashes(found) & {kind, "order"}


@pytest.mark.parametrize(
    ("kind", "name"),
    [("content", "title"), ("structural", "re-nested"), ("cosmetic", "class"), ("behavioral", "handler")],
)
def test_an_edit_changes_only_the_hash_of_its_kind(kind, name):
    assert differing_hashes(diff(*KINDS[kind][name])) - {"order"} == {kind}


def test_the_hint_for_excel_is_no_row(tmp_path):
    (old := tmp_path / "old.csv").write_text("name,price\nJug,3\n")
    (new := tmp_path / "new.csv").write_text("sep=;\r\nname;price\r\nJug;3\r\n")
    assert not diff(old, new)
