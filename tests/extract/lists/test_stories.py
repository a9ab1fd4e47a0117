"""Front pages, whose stories are built in several ways, and home pages of several boxes."""

import sitesift
from sitesift.document.parsed import ParsedPage
from sitesift.extract.lists.following import ListChooser
from sitesift.model.pages import Page
from tests.lists import RELEASES, page, slug


def link(number):
    return f"/news/c{number}x7k2m9q4z"


def teaser(number):
    return f"""<div class="card"><h3><a href="https://town.example{link(number)}">{RELEASES[number]}</a></h3>
<p>What the council decided, in release {number}.</p><time>{number + 1} May 2026</time></div>"""


def followed(markup):
    found = ListChooser(ParsedPage(Page(markup.encode(), "https://town.example/news"))).choose()
    return found and found.items


def titles(markup):
    return [item["title"] for item in followed(markup)]


def test_lead_stories_belong_to_the_list_whatever_their_markup():
    leads = f"""<div class="hero"><a href="{link(0)}"><h2>{RELEASES[0]}</h2></a></div>
<div class="strip"><div><a href="{link(11)}">{RELEASES[11]}</a></div></div>
<p>As we said in <a href="{link(10)}">{RELEASES[10]}</a>, more is to come.</p>
<aside><h3><a href="{link(9)}">{RELEASES[9]}</a></h3></aside>"""
    markup = page(f"{leads}<div>{''.join(map(teaser, range(1, 9)))}</div>", "Latest news")
    assert titles(markup) == [RELEASES[0], RELEASES[11], *RELEASES[1:9]]


def test_a_headline_in_pieces_is_taken_whole():
    words = "".join(f"<span>{word}</span>" for word in RELEASES[0].split())
    lead = (
        f'<div class="card"><a href="https://town.example{link(0)}"><h4>Roads</h4><h3>{words}</h3></a></div>'
    )
    assert (
        titles(page(f"<div>{lead}{''.join(map(teaser, range(1, 9)))}</div>", "Latest news"))[0] == RELEASES[0]
    )


def test_a_heading_by_its_role_takes_in_no_other_part_of_an_odd_item():
    def card(number, classes):
        title = f'<a class="{classes}" role="heading" href="{link(number)}">{RELEASES[number]}</a>'
        return f"<article>{title}<p>Release {number}</p><p>By the clerk of ward {number}</p></article>"

    cards = (card(number, "name wide" if number == 2 else "name") for number in range(6))
    assert titles(page("".join(cards), "Latest news")) == RELEASES[:6]


def test_the_stories_of_a_page_of_sections_are_its_items():
    def story(number, depth):
        laid_over = f'<a href="/news/{slug(RELEASES[number])}"></a>'
        parts = f'{laid_over}<h3>{RELEASES[number]}</h3><img src="/{number}.jpg"><b>{number + 1} May 2026</b>'
        return f'{"<div>" * depth}<div class="k{number}">{parts}</div>{"</div>" * depth}'

    sections = (
        f'<section class="part"><h2>{name}</h2>{story(2 * at, 0)}{story(2 * at + 1, at + 1)}</section>'
        for at, name in enumerate(("Roads", "Money", "Water", "Sport", "Arts", "Waste"))
    )
    assert titles(page("".join(sections), "Latest news")) == RELEASES


def test_of_a_home_pages_boxes_the_dated_one_is_followed():
    def box(heading, cards):
        cells = "".join(f'<div class="col">{card}</div>' for card in cards)
        return f'<div class="box"><h2>{heading}</h2><div class="row">{cells}</div></div>'

    topics = (
        f'<a href="/{name}"><img src="/{name}.png">{name}</a>' for name in ("Bins", "Tax", "Parks", "Homes")
    )
    news = (
        f'<a href="/n/{day}"><span class="title">Bulletin of {day} May</span>'
        f"<p>All that was said at meeting {day}, in brief.</p><i>{day} May 2026</i></a>"
        for day in (14, 13, 12)
    )
    assert titles(page(box("Services", topics) + box("News", news), "Welcome to the town")) == [
        f"Bulletin of {day} May" for day in (14, 13, 12)
    ]


def test_an_article_has_no_list_to_follow():
    related = "".join(f'<li><a href="{link(number)}">{RELEASES[number]}</a></li>' for number in range(4))
    text = (
        "<p>The north bridge will be shut for three weeks, while its deck is taken up and laid anew.</p>" * 6
    )
    assert (
        followed(page(f"<article>{text}</article><h2>Related stories</h2><ul>{related}</ul>", RELEASES[0]))
        is None
    )


def test_a_remark_on_a_gift_is_no_price():
    def product(name, price, gift):
        offer = f'<span class="price">${price}</span>' if price else "<span>Call us</span>"
        remark = f'<div class="ribbon">Add a matching case and charger for ${gift} until May</div>'
        return f'<li class="product"><h2><a href="/p/{name}">Phone {name}</a></h2>{offer}{remark}</li>'

    goods = map(product, "ABCDE", (200, 300, None, 400, 500), (9, 8, 7, 6, 5))
    prices = [item["price"] for item in sitesift.read(page(f"<ul>{''.join(goods)}</ul>", "Phones")).items]
    assert prices == ["$200", "$300", None, "$400", "$500"]
