"""The lists of HTML pages."""

import random

import pytest

from sitesift.extract.lists import read_lists
from sitesift.extract.lists.values import is_date
from tests.extract.pages import parsed
from tests.extract.records.lists import SHAPES, card, each, groups, shown, site_page, table, things

PROSE = (
    "The committee met on a wet afternoon, and talked about the harbour wall for longer than it had meant. "
)


def main_items(page):
    first = read_lists(page)[0]
    assert first.is_main
    return first.items


def column(items, name):
    return [item[name] for item in items]


def shop(cards, beside=""):
    return site_page(f'<div class="grid">{cards}</div>{beside}')


def story(number, kind="teaser", heading="h3"):
    return (
        f'<article class="{kind}"><a href="/news/harbour-wall-part-{number}"><img src="/{number}.jpg">'
        f'<{heading}><span class="{kind}__kicker">Topic {number}</span> <span class="{kind}__title">'
        f"The council votes on the harbour wall, part {number}</span></{heading}></a>"
        f"<time>{number + 1} March 2024</time><p>{number}. {PROSE}</p></article>"
    )


def test_cards_give_a_title_an_absolute_url_and_a_price_first():
    goods = things(0)
    found = read_lists(shop(each(goods, card)))[0]
    assert (found.heading, found.is_main) == ("Catalogue", True)
    assert found.items == [
        {
            "title": item["name"],
            "url": f"https://shop.example{item['link']}",
            "price": item["price"],
            "brand": item["maker"],
            "image": f"https://shop.example/i{item['link']}.jpg",
        }
        for item in goods
    ]


def test_sponsored_cards_and_badges_belong_to_the_list_and_adverts_and_carousels_do_not():
    goods = things(0)
    cards = [card(item, " sponsored" * (item["number"] == 2)) for item in goods]
    cards[4] = cards[4].replace("<h3", "<span class=badge>New</span><h3")
    cards.insert(3, '<div class="promo"><h3>Join our club</h3><span>Save 10.00 €</span></div>')
    beside = f'<h2>Seen lately</h2><div class="carousel">{each(things(7, 5), card)}</div>'
    main, other = read_lists(shop("".join(cards), beside))[:2]
    assert column(main.items, "title") == column(goods, "name")
    assert (other.heading, other.is_main, len(other.items)) == ("Seen lately", False, 5)


def test_a_lead_story_and_every_section_belong_to_a_front_page_but_the_most_read_do_not():
    sections = {"Town": range(1, 6), "Coast": range(6, 10), "Most read": range(10, 13)}
    body = "".join(
        f"<section><h2>{name}</h2>{''.join(map(story, some))}</section>" for name, some in sections.items()
    )
    items = main_items(site_page(f"<div class=top-story>{story(0, 'lead', 'h2')}</div>{body}"))
    assert column(items, "title") == [f"The council votes on the harbour wall, part {n}" for n in range(10)]
    assert column(items, "date") == [f"{n + 1} March 2024" for n in range(10)]
    assert column(items, "kicker") == [f"Topic {n}" for n in range(10)]
    assert column(items, "section")[1:] == ["Town"] * 5 + ["Coast"] * 4


@pytest.mark.parametrize(
    ("markup", "price", "old"),
    [
        ("<del>$30.00</del> <b>$19.00</b>", "$19.00", "$30.00"),
        ("<span class=a>$30.00</span> <span class=b>$19.00</span>", "$19.00", "$30.00"),
        ("<span class=c>$</span><span class=d>19</span><sup class=e>95</sup>", "$19.95", None),
        ("<span class=f>Save $2.00</span><p class=g>$19.00</p>", "$19.00", None),
    ],
)
def test_the_price_is_the_one_to_pay(markup, price, old):
    items = main_items(shop(each(things(0), lambda i: card(i).replace(i["price"], markup))))
    assert {(item["price"], item.get("list_price")) for item in items} == {(price, old)}


def test_a_table_keeps_its_headers_its_lines_and_its_spanning_cells():
    goods = things(0)
    rows = [
        f"<tr><td><a href={i['link']}>{i['name']}</a><td>{i['maker']}<td>{i['code']}<td>{i['day']}"
        for i in goods
    ]
    rows[1] = "<tr><td>Blue jug<td colspan=2>Not<br>known<td>2 May 2024"
    items = main_items(site_page(table("".join(rows), "<th>Name<th>Maker<th>Code<th>Added")))
    assert items[1] == {
        "title": "Blue jug",
        "url": None,
        "date": "2 May 2024",
        "Maker": "Not known",
        "Code": "Not known",
    }
    assert column(items, "Code")[2:] == column(goods, "code")[2:]


def test_a_heading_does_not_start_with_the_colon_of_a_kicker_that_it_lacks():
    heading, line = "<h2><span></span><span>: </span>{}</h2>", "<li><b>{name}</b> <i>{price}</i>"
    courses = list(groups(things(0, 11)))
    page = site_page("".join(f"{heading.format(name)}<ul>{each(some, line)}</ul>" for name, some in courses))
    assert set(column(read_lists(page)[0].items, "section")) == {name for name, _ in courses}


def test_the_dishes_of_a_menu_are_its_items_and_its_courses_their_sections():
    dishes, line = things(0, 11), "<li><span class=dish>{name}</span> <span class=cost>{price}</span>"
    page = site_page("".join(f"<h2>{name}</h2><ul>{each(some, line)}</ul>" for name, some in groups(dishes)))
    assert read_lists(page)[0].items == [
        {"title": dish["name"], "price": dish["price"], "section": dish["group"]} for dish in dishes
    ]


@pytest.mark.parametrize(
    "content",
    [
        f"<article><h1>The council votes on the harbour wall</h1>{f'<p>{PROSE * 3}' * 8}</article>",
        "<h1>Terms of use</h1>" + "".join(f"<h2>{n}. Duties</h2><p>{n} {PROSE * 4}" for n in range(12)),
        f"<h1>Steel kettle, two litres</h1><p>17.49 €<form><input name=quantity></form><p>{PROSE * 4}",
    ],
)
def test_a_page_with_menus_and_related_links_has_no_main_list(content):
    menu = each(things(1), "<li><a href={link}>{name}</a>")
    related = f"<section class=related><h2>Related</h2>{each(things(2, 4), card)}</section>"
    lists = read_lists(parsed(f"<div><ul>{menu}</ul></div><main>{content}{related}</main>"))
    assert lists
    assert not any(found.is_main for found in lists)


@pytest.mark.parametrize(
    "markup", ["", "<p>One line.", "<table><tr><th>A<th>B</table>", "<frameset></frameset>"]
)
def test_a_page_with_nothing_that_repeats_has_no_list(markup):
    assert read_lists(parsed(markup)) == []


@pytest.mark.parametrize("shape", SHAPES)
def test_all_items_have_the_same_keys_however_the_page_is_damaged(shape):
    markup, chance = shown(shape, 1, 12)[0].text, random.Random(shape)
    for cut in (0, *(chance.randrange(len(markup)) for _ in range(4))):
        for found in read_lists(parsed(markup[:cut] + markup[cut + chance.randrange(60) :])):
            assert len({tuple(item) for item in found.items}) == 1
            assert found.heading != ""


@pytest.mark.parametrize(
    "text", ["9 March", "Fri, Apr 8, 6:00 pm", "2024-03-09", "vor 14 Minuten", "2 hours ago"]
)
def test_a_date_needs_no_year(text):
    assert is_date(text)


@pytest.mark.parametrize(
    "text", ["4.6 out of 5 stars", "636 stars today", "11.7. Indexes", "$5 May", "12:30"]
)
def test_ratings_counts_and_section_numbers_are_no_dates(text):
    assert not is_date(text)


def post(number):
    paragraphs = "".join(
        f"<p>{number}.{n} {PROSE}<a href=/wall/{n}>Plans</a></p>" for n in range(number % 3 + 1)
    )
    return (
        f'<article class=message><div class="cell cell--user"><a href=/members/{number % 4}/>U</a>'
        f"<h4><a class=username href=/members/{number % 4}/>user{number % 4}</a></h4>"
        f"<dl><dt>Joined<dd>{number % 4 + 1} May 2011</dl></div>"
        f'<div class="cell cell--main"><a href="/threads/wall#post-{number}">'
        f"<time>{number + 1} March 2024</time></a><div class=written>{paragraphs}</div></div></article>"
    )


def test_a_post_has_its_author_its_own_link_its_date_and_all_its_text():
    items = main_items(site_page("".join(map(post, range(8)))))
    assert column(items, "title") == [f"user{n % 4}" for n in range(8)]
    assert items[1] == {
        "title": "user1",
        "url": "https://shop.example/threads/wall#post-1",
        "date": "2 March 2024",
        "text": f"1.0 {PROSE}Plans 1.1 {PROSE}Plans",
        "joined": "2 May 2011",
    }


def test_no_key_says_again_what_others_do_or_is_named_for_its_looks():
    def teaser(n):
        headline = f"Topic {n}: The council votes on the harbour wall, part {n}"
        copy = f"<a class=faux href=/news/harbour-wall-part-{n}>{headline}</a>"
        line = f"<div><span class=author>Writer {n}</span> · <span>{n + 2} min</span></div>"
        return story(n).replace("<time>", f"{copy}{line}<div class=opposite>Ward {'ABCDEFGH'[n]}</div><time>")

    keys = set(main_items(site_page("".join(map(teaser, range(8)))))[0])
    assert keys == {"title", "url", "date", "kicker", "author", "min", "text", "summary", "image"}


def test_a_copy_of_a_list_and_the_sections_of_a_page_are_no_further_lists():
    shows = things(3, 6)
    views = "".join(
        f"<h2>Shows</h2><ul class={view}>{each(shows, f'<li class={view}-show>{line}')}</ul>"
        for view, line in (
            ("wide", "<a href={link}>{name}</a><p>{maker}"),
            ("narrow", "<a href={link}><b>{name}</b></a><p>{code}"),
        )
    )
    halves = "".join(
        f"<div class=half><h3>Club {n}</h3><p>{PROSE}<a href=/join/{n}>Join</a></div>" for n in range(2)
    )
    lists = read_lists(shop(each(things(0), card), f"{views}<div>{halves}</div>"))
    assert [(found.heading, len(found.items)) for found in lists[1:]] == [("Shows", 6)]


def test_a_list_that_is_streamed_in_a_hidden_element_is_the_main_list():
    page = parsed(f"<h1>Catalogue</h1><div hidden><div class=grid>{each(things(0), card)}</div></div>")
    assert column(main_items(page), "title") == column(things(0), "name")


def test_a_list_of_captions_and_their_values_is_not_empty():
    terms = "".join(f"<li><b>{letter}:</b> Term {letter}" for letter in "ABCDEFGHIJKLM")
    assert len(read_lists(site_page(f"<ul>{terms}</ul>"))[0].items) == 13


def test_a_weekday_with_a_time_is_a_date_but_opening_hours_are_not():
    assert is_date("Tuesday at 4:51 PM")
    assert not is_date("Monday 9:00-17:00")


def test_a_unit_keeps_its_first_letter():
    cards = "".join(story(n).replace("<time>", f"<div>{n + 2} Kommentare</div><time>") for n in range(8))
    assert main_items(site_page(cards))[0]["kommentare"] == "2 Kommentare"


def test_a_post_with_no_author_does_not_take_a_buttons_description_for_its_title():
    posts = [
        post(n).replace("<time>", '</a><a title="Quote this" href=/quote>↩</a><a><time>') for n in range(8)
    ]
    posts[2] = posts[2].replace("user2", "")
    assert column(main_items(site_page("".join(posts))), "title")[1:4] == ["user1", None, "user3"]


def test_a_saving_is_not_the_price_where_the_price_is_withheld():
    goods = things(0)
    items = main_items(shop(each(goods, card).replace(goods[1]["price"], "Save 5.00 €")))
    assert column(items, "price")[:2] == [goods[0]["price"], None]
