import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sitesift
from sitesift.document import read
from sitesift.model.options import Scope
from sitesift.model.pages import Page

LINES = [f"Clause {n}: you may keep a copy for {n} years, and then must delete it." for n in range(12)]
CLAUSES = "".join(f"<p>{line}</p>" for line in LINES)
TERMS = f"<h1>Terms of use</h1>{CLAUSES}"
TEXT = "\n".join(["Terms of use", *LINES])
LINKS = "".join(f'<a href="/{n}">Clutter {n}</a> ' for n in range(6))
MENU = "".join(f'<li><a href="/{n}">Clutter {n}</a>' for n in range(6))
LANGUAGES = "<option>English<option>Deutsch<option>Malti"


def text(body):
    return sitesift.read(f"<body>{body}</body>").text


def watched(markup, **scope):
    page = Page.of_markup(markup, "https://www.acme.example/terms")
    return [block.text for block in read(page, Scope(main_content=True, **scope)).blocks]


def changes(old, new):
    return [(change.kind, change.new) for change in sitesift.diff(old, new, main_content=True).changes]


@pytest.mark.parametrize("wrap", ["<main>{}</main>", "<div>{}</div>", '<div class="has-sidebar">{}</div>'])
@pytest.mark.parametrize(
    "part",
    [
        f"<nav>{LINKS}</nav>",
        "<header><p>Clutter, since 1990</p></header>",
        '<div id="siteFooter"><p>Clutter Ltd, 1 High Street</p></div>',
        "<aside><p>Clutter about the author</p></aside>",
        '<div class="left-sidebar"><p>Clutter of the week</p></div>',
        '<div class="cookie-notice"><p>Clutter needs cookies.</p><button>Accept all</button></div>',
        f'<div id="onetrust-consent-sdk"><p>{"Clutter vendors. " * 200}</p></div>',
        f"<table><tr><td>{LINKS}</td></tr></table>",
        '<div class="announcement-bar">Our new app is here. <a href="/app">Get it</a></div>',
        '<form class="newsletter"><h3>Stay in touch</h3><input><button>Sign up</button></form>',
        '<div class="modal"><h1 class="modal-title">Oops</h1><p>Something went wrong.</p></div>',
    ],
    ids=range(11),
)
def test_what_surrounds_the_content_is_left_out(wrap, part):
    assert text(part + wrap.format(TERMS) + part) == TEXT


@pytest.mark.parametrize(
    "part",
    [
        f'<div class="share-bar">Share: {LINKS}</div>',
        f'<section class="related-posts"><h2>Clutter to read next</h2>{LINKS}</section>',
        '<a href="/post#comments">12</a>',
        '<span class="comment-count">14 Kommentare</span>',
        "<div><button>Copy as Markdown</button></div>",
        f"<footer><h4>Company</h4><ul>{MENU}</ul></footer>",
        f'<select name="language">{LANGUAGES}</select>',
        '<div class="lang-switcher"><h2>Choose a language</h2><a href="/de">Deutsch</a></div>',
        f"<details><summary>On this page</summary><nav><ul>{MENU.replace('/', '#')}</ul></nav></details>",
    ],
    ids=range(9),
)
def test_the_frame_inside_main_is_left_out(part):
    assert text(f"<main><div>{TERMS}</div>{part}</main>") == TEXT


@pytest.mark.parametrize("place", ["{start}{part}{end}", "{start}{end}{part}"], ids=["amid", "last"])
@pytest.mark.parametrize(
    "part",
    [
        "<p>Wanted: last updated on 3 May 2026</p>",
        '<section id="cookies"><h2>Cookies</h2><p>Wanted: we set three cookies on your device.</p></section>',
        '<section id="sharing"><h2>Sharing</h2><p>Wanted: we share no data with advertisers.</p></section>',
        '<section id="newsletter"><h2>Newsletter</h2><p>Wanted: you may leave at any time.</p></section>',
        "<h2>Contact us</h2><p>Wanted: write to legal@acme.example.</p>",
        '<div class="accordion-header">Wanted: refunds</div>',
        "<table><tr><td>Wanted<td>30 days<tr><td>Logs<td>7 days</table>",
        "<ul><li>Wanted<li>Spam<li>Malware</ul>",
        '<div class="note"><p>Wanted: clause 3 does not apply in Norway.</p></div>',
    ],
    ids=range(9),
)
def test_the_documents_own_parts_stay(place, part):
    body = place.format(start=TERMS, end=CLAUSES.replace("Clause", "Rule"), part=part)
    assert "Wanted" in text(f"<nav>{LINKS}</nav><article>{body}</article><footer>{LINKS}</footer>")


def test_a_title_outside_main_stays_without_the_menu_beside_it():
    assert text(f"<header><h1>Terms of use</h1><nav>{LINKS}</nav></header><main>{CLAUSES}</main>") == TEXT


@pytest.mark.parametrize(
    "start",
    [
        *(
            f'<div class="{name}">'
            for name in ("sidebar-right", "header", "cookie-policy", "nav-open", "modal")
        ),
        '<div aria-hidden="true">',
        "<nav>",
    ],
)
def test_a_wrapper_around_everything_stays_whatever_its_name(start):
    assert text(f"{start}{TERMS}") == TEXT


def test_an_empty_main_does_not_hide_the_content_beside_it():
    assert TEXT in text(f"<main><p>Welcome</p></main><div>{TERMS}</div>")


@pytest.mark.parametrize(
    "content",
    [
        f"<h1>Downloads</h1><div>{LINKS.replace('Clutter', 'Wanted')}</div>",
        "<p>Wanted</p>",
        "<b>Wanted: 3 left</b>",
    ],
)
def test_a_small_page_keeps_all_that_it_does_not_mark_as_frame(content):
    found = text(f"<nav>{LINKS}</nav>{content}")
    assert "Wanted" in found
    assert "Clutter" not in found


def test_a_product_keeps_its_price_and_its_stock_state():
    offer = '<div class="price">£19.99</div><form><button disabled>Sold out</button></form>'
    found = text(
        f"<nav>{LINKS}</nav><main><h1>Steel kettle</h1>{offer}<div class=about>{CLAUSES}</div></main>"
    )
    assert found.splitlines()[:3] == ["Steel kettle", "£19.99", "[disabled] Sold out"]


def shop(top):
    card = '<li><h3><a href="/k/{0}">Kettle number {0} in brushed steel</a></h3><div>£2{0}.00</div>'
    cards = "".join(map(card.format, range(9)))
    return text(f"<nav>{LINKS}</nav><main><h1>Kettles</h1>{top}<ul>{cards}</ul></main>")


def test_the_cards_beside_a_products_own_offer_are_left_out():
    found = shop(f"<div>£19.99</div><button>Add to basket</button><p>{LINES[0]}</p>")
    assert found.splitlines() == ["Kettles", "£19.99", "Add to basket", LINES[0]]


@pytest.mark.parametrize(
    "top", ["<p>From £19.99</p>", "<label>Rent</label><label>Buy</label><p>Under £25</p>"]
)
def test_a_list_with_a_price_by_its_title_keeps_its_cards(top):
    assert shop(top).count("Kettle number") == 9


def test_a_list_keeps_every_card_whole():
    card = (
        '<li class="card"><h3><a href="/k/{0}">Kettle number {0} in brushed steel</a></h3><div>£{1}.00</div>'
    )
    cards = "".join(card.format(number, 20 + number % 3) for number in range(12))
    lines = text(f"<nav>{LINKS}</nav><main><h1>Kettles</h1><ul>{cards}</ul></main>").splitlines()
    assert lines[1:] == [
        line for n in range(12) for line in (f"Kettle number {n} in brushed steel", f"£{20 + n % 3}.00")
    ]


@pytest.mark.parametrize(
    ("markup", "line"),
    [
        ('<h2>Fees<a href="#fees">¶</a></h2>', "Fees"),
        ('<h2><a href="#fees">Fees<span aria-hidden="true"> #</span></a></h2>', "Fees"),
        ('<h2><i class="material-icons">payments</i> Fees</h2>', "Fees"),
        ('<h2><span aria-hidden="true">§</span> 4 Fees</h2>', "§ 4 Fees"),
        (
            '<p>Read <a href="/f">the fees<span class="sr-only"> (new tab)</span></a> too.</p>',
            "Read the fees too.",
        ),
    ],
)
def test_anchors_icons_and_hints_are_no_part_of_a_block(markup, line):
    assert line in text(f"<main>{TERMS}{markup}{CLAUSES.replace('Clause', 'Rule')}</main>").splitlines()


@pytest.mark.parametrize(
    ("image", "is_kept"),
    [
        ('<img src="/fees.png" alt="Table of fees">', True),
        ('<img src="/scan-0412.jpg" alt="">', True),
        ('<img src="/tick.svg" alt="Included" width="16">', True),
        ('<img src="/wave.svg" alt="">', False),
        ('<img src="/a.png" role="presentation">', False),
        ('<img src="/acme-logo.png" alt="Acme">', False),
        ('<img src="/dot.png" width="12" height="12">', False),
    ],
)
def test_an_image_in_the_text_is_watched_unless_it_is_decoration(image, is_kept):
    blocks = watched(f'<header><img src="/hero.jpg"></header><main>{TERMS}<p>{image}</p></main>')
    assert sum(block.startswith("[image]") for block in blocks) == is_kept


@pytest.mark.parametrize(
    ("title", "start", "first"),
    [
        ("Read our terms today | Acme Ltd", "<h1>Terms of use</h1>", "Terms of use"),
        ("Acme Ltd – Terms of use", "<p>Terms of use</p>", "Terms of use"),
        ("Acme :: Legal", "", "Legal"),
        ("Sold out | Kettle", "", "Sold out - Kettle"),
    ],
)
def test_the_title_element_counts_where_the_text_has_no_title_and_without_the_sites_name(title, start, first):
    page = f"<title>{title}</title>{start}{CLAUSES}<footer><svg><title>Mastodon</title></svg></footer>"
    assert watched(page) == [first, *LINES]
    assert sitesift.read(page, url="https://www.acme.example/").title == first


@pytest.mark.parametrize(
    ("name", "is_new"), [("fees.webp", False), ("fees.png.avif", False), ("fees-2.webp", True)]
)
def test_a_picture_in_an_optimised_format_is_the_same_picture(name, is_new):
    old, new = (f'<main>{TERMS}<p><img src="/{file}" alt="Fees"></main>' for file in ("fees.png", name))
    assert ("content" in dict(changes(old, new))) == is_new


def test_a_selector_narrows_the_main_content():
    page = f"<div id=page><nav>{LINKS}</nav><main>{TERMS}</main></div>"
    assert watched(page, select=("#page",), ignore=("h1",)) == LINES


def test_the_frames_links_and_classes_are_not_compared_and_those_of_the_text_are():
    page = (
        '<nav class="{0}"><a href="/{0}">Home</a></nav><main>'
        + TERMS
        + '<p>See <a href="/{1}">the fees</a> too.</main>'
    )
    assert changes(page.format("a", "a"), page.format("b", "a")) == []
    assert [kind for kind, _ in changes(page.format("a", "a"), page.format("a", "b"))] == ["structural"]


def test_a_block_that_only_crosses_into_the_frame_is_no_change_of_content():
    note = "<p>We are closed on public holidays, and answer the next day.</p>"
    old, new = f"<main>{TERMS}{note}</main>", f"<main>{TERMS}</main><footer>{note}</footer>"
    assert len(watched(old)) == len(watched(new)) + 1
    assert "content" not in dict(changes(old, new)) | dict(changes(new, old))


def test_a_heading_that_is_removed_is_missed_though_the_menu_still_has_it():
    menu = '<nav><ul><li><a href="#r">Refunds</a><li><a href="#f">Fees</a></ul></nav>'
    old, new = (
        f"{menu}<main>{TERMS}{heading}<p>{LINES[0]} Twice.</main>" for heading in ("<h2>Refunds</h2>", "")
    )
    assert ("content", None) in changes(old, new)


@settings(max_examples=40)
@given(st.integers(0, 11), st.text("abc .", min_size=1, max_size=400).map(lambda words: f"Now {words} ends."))
def test_an_edit_of_one_clause_changes_that_clause_alone(number, edit):
    page = f"<header><p>Clutter, since 1990</p></header><main>{TERMS}<p>Version 2</p></main><ul>{MENU}</ul>"
    found = sitesift.diff(page, page.replace(LINES[number], edit), main_content=True).changes
    told = {text for change in found if change.kind == "content" for text in (change.old, change.new) if text}
    assert told == {LINES[number], " ".join(edit.split())}


@pytest.mark.parametrize("hiding", ["hidden", 'class="hidden"'])
def test_a_notice_that_comes_into_sight_is_a_change_though_it_was_frame(hiding):
    notice = "<div {}><p>From May, every claim must go to arbitration, and none may go to court.</p></div>"
    old = f"<main>{TERMS}</main><footer>{notice.format(hiding)}</footer>"
    new = f"<main>{TERMS}{notice.format('')}</main>"
    assert len(watched(old)) == len(watched(new)) - 1
    assert "arbitration" in dict(changes(old, new))["content"]


def test_a_copy_for_phones_is_read_once_and_a_notice_under_each_item_that_has_it():
    notice = "This train is cancelled because of a fault with the signals near the junction."
    trains = "".join(f"<li><h2>The {hour}:15 to the coast</h2><p>{notice}</p>" for hour in (7, 8, 9))
    found = text(f"<main><h1>Trains</h1><div>{CLAUSES}</div><div>{CLAUSES}</div><ul>{trains}</ul></main>")
    assert (found.count(LINES[0]), found.count(notice)) == (1, 3)


SHORT = "".join(f"<p>{line}</p>" for line in LINES[:3])


@pytest.mark.parametrize("text", ["<p>We keep little.</p>", SHORT, CLAUSES], ids=["line", "short", "long"])
@pytest.mark.parametrize(
    "page",
    [
        "<h1>Privacy</h1>{text}<section id=cookies-and-notifications><p>Cookies last {n} days.</p></section>",
        "<h1>Terms</h1><div>{text}</div><section><h2>Fees</h2><ul><li>Setup {n} EUR<li>Help</ul></section>",
        "<h1>Terms</h1><div>{text}</div><div><h2>Contact</h2><address>Acme<br>{n} High St</address></div>",
        "<h1>Terms</h1>{text}<aside class=note>Refunds are given within {n} days.</aside>",
        "<article><h1>Terms</h1>{text}<footer>Last updated {n} March 2026</footer></article>",
        "<h1>Plans</h1>{text}<table><tr><td>Backups<td><i class=material-icons>{icon}</i></table>",
        *(
            f"<h1>Kettle</h1><div>{fact}</div>{{text}}"
            for fact in ("{n} zł", "CHF {n}", "{n}00円", "Version {n}")
        ),
    ],
    ids=range(10),
)
def test_an_edit_at_the_edges_of_the_text_is_not_missed(page, text):
    frame = f"<nav><ul>{MENU}</ul></nav><main>{page}</main><footer>{LINKS}</footer>"
    old, new = frame.format(text=text, n=30, icon="check"), frame.format(text=text, n=14, icon="close")
    assert "content" in dict(changes(old, new))


@pytest.mark.parametrize(
    "part",
    [
        "<div class=cookie-consent><p>Our {n} partners use cookies.</p><button>Accept</button></div>",
        "<form class=newsletter><p>Join {n},000 happy readers.</p><input><button>Go</button></form>",
        "<div class=announcement-bar>Save {n}% this week</div>",
        "<div class=copyright>© 20{n} Acme</div>",
    ],
    ids=range(4),
)
def test_an_edit_of_the_frame_at_the_end_of_main_is_no_change(part):
    assert changes(*(f"<main>{TERMS}{part.format(n=n)}</main>" for n in (30, 14))) == []


def test_a_selected_part_that_is_all_frame_is_still_watched():
    assert watched(f"<main>{TERMS}</main><footer><p id=fee>Fee $30</p></footer>", select=("#fee",)) == [
        "Fee $30"
    ]
