import pytest
import turbohtml

from sitesift.document.main_content import clutter

CLAUSES = "".join(
    f"<p>Clause {n}: you may keep a copy for {n} years, and then must delete it.</p>" for n in range(12)
)
TERMS = f"<h1>Terms of use</h1>{CLAUSES}"
LINKS = "".join(f'<a href="/{n}">Clutter {n}</a> ' for n in range(6))


def kept(body):
    tree = turbohtml.parse(f"<body>{body}</body>")
    for part in clutter(tree):
        part.extract()
    return tree.text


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
    ],
    ids=range(8),
)
def test_what_surrounds_the_content_is_left_out(wrap, part):
    text = kept(part + wrap.format(TERMS) + part)
    assert text == turbohtml.parse(TERMS).text


@pytest.mark.parametrize(
    "part",
    [
        f'<div class="share-bar">Share: {LINKS}</div>',
        f'<section class="related-posts"><h2>Clutter to read next</h2>{LINKS}</section>',
        '<a href="/post#comments">12</a>',
        "<span>14 Kommentare</span>",
    ],
    ids=range(4),
)
def test_clutter_inside_the_article_is_left_out(part):
    assert kept(f"<article>{TERMS}{part}</article>") == turbohtml.parse(TERMS).text


@pytest.mark.parametrize(
    "part",
    [
        "<header><p>Wanted: in force from May</p></header>",
        "<aside><p>Wanted: a note on clause 3</p></aside>",
        "<footer><p>Wanted: signed by the board</p></footer>",
        '<section id="cookies"><p>Wanted: we set three cookies.</p></section>',
        '<section id="sharing"><p>Wanted: we share no data.</p></section>',
        '<div class="accordion-header">Wanted: refunds</div>',
        '<div class="menu"><p>Wanted: soup of the day</p></div>',
        f"<ul><li>Wanted</li><li>{LINKS}</li></ul>",
    ],
    ids=range(8),
)
def test_the_articles_own_parts_stay(part):
    assert "Wanted" in kept(f"<nav>{LINKS}</nav><article>{TERMS}{part}</article>")


def test_a_title_outside_main_stays_without_the_menu_beside_it():
    text = kept(f"<header><h1>Terms of use</h1><nav>{LINKS}</nav></header><main>{CLAUSES}</main>")
    assert text == turbohtml.parse(TERMS).text


@pytest.mark.parametrize("name", ["sidebar-right", "header", "cookie-policy", "nav-open"])
def test_a_wrapper_around_everything_stays_whatever_its_name(name):
    assert kept(f'<div class="{name}">{CLAUSES}</div>') == turbohtml.parse(CLAUSES).text


def test_an_empty_main_does_not_hide_the_content_beside_it():
    assert "Clause 11" in kept(f"<main><p>Welcome</p></main><div>{TERMS}</div>")


def test_a_list_of_links_that_is_the_content_stays():
    assert "Clutter 5" in kept(f"<h1>Downloads</h1><div>{LINKS}</div>")


def test_the_tree_is_left_as_it_was():
    tree = turbohtml.parse(f"<nav>{LINKS}</nav>{TERMS}")
    before = tree.html
    assert clutter(tree)
    assert tree.html == before
