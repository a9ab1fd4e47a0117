"""List pages in many shapes. Each function takes things, and gives markup and the records that it shows."""

import random
from functools import cache

from sitesift import extract
from sitesift.extract.records.learning import learn_records
from tests.extract.pages import parsed

ADJECTIVES = ["Steel", "Red", "Quiet", "Old", "Tiny", "Grand", "Swift", "Plain", "Smoked", "Nordic"]
NOUNS = ["kettle", "lamp", "stew", "chair", "radio", "salad", "clock", "tart", "stool", "broth"]
MAKERS = ["Acme", "Borg & Sons", "Calder", "Dunmore Works", "Elm", "Fjord Ltd"]
TAGS = ["vegan", "new", "local", "spicy", "organic"]
GROUPS = ["Starters", "Main courses", "Desserts", "Drinks", "Extras"]
SHAPES = {}


def things(seed, count=9):
    chance = random.Random(seed)
    names = chance.sample([f"{adjective} {noun}" for adjective in ADJECTIVES for noun in NOUNS], count)
    return [
        {
            "name": name,
            "maker": chance.choice(MAKERS),
            "price": f"{chance.randint(2, 140)}.{chance.randint(10, 99)} €",
            "day": f"{chance.randint(1, 28)} March 2024",
            "code": f"{chance.randint(10, 24)}-{chance.randint(1000, 9999)}",
            "link": f"/item/{chance.randint(10000, 99999)}",
            "tags": chance.sample(TAGS, 2 if number < 2 else chance.randint(0, 3)) or None,
            "group": GROUPS[(number + (number > 3)) // 4 % 5],
            "odd": number > 1 and chance.random() < 0.4,  # The first two are examples, and so complete.
            "number": number,
        }
        for number, name in enumerate(names)
    ]


def site_page(main):
    menu = "".join(f'<li><a href="/{word}">{word}</a></li>' for word in ("Home", "Shop", "About us", "Help"))
    return parsed(
        f'<!doctype html><title>Corner shop</title><div class="top"><ul>{menu}</ul></div>'
        f'<div class="page"><h1>Catalogue</h1><div class="content">{main}</div></div>'
        "<footer><p>Open daily</p><p>Terms of use</p></footer>",
        "https://shop.example/list",
    )


def shape(*fields, lacking=None):
    """`lacking` is the field that odd things do not have."""

    def register(draw):
        def build(items):
            items = [item | {lacking: None} if item["odd"] else item for item in items]
            return draw(items), [{name: item[name] for name in fields} for item in items]

        SHAPES[draw.__name__] = build
        return build

    return register


def each(items, template):
    return "".join(template(item) if callable(template) else template.format_map(item) for item in items)


def maybe(template, value):
    return template.format(value) if value else ""


def groups(items):
    return [(name, members) for name in GROUPS if (members := [i for i in items if i["group"] == name])]


def card(item, extra=""):
    return (
        f'<div class="card{extra}"><a href="{item["link"]}"><img src="/i{item["link"]}.jpg"></a>'
        f'<h3 class="title"><a href="{item["link"]}">{item["name"]}</a></h3>'
        f'{maybe("<span class=maker>{}</span>", item["maker"])}<span class="price">{item["price"]}</span>'
        "<button>Add to basket</button></div>"
    )


def table(rows, head="<th>Name<th>Maker<th>Price"):
    return f"<table><thead><tr>{head}</thead><tbody>{rows}</tbody></table>"


ROW = "<tr><td>{name}<td>{maker}<td>{price}"


@shape("name", "maker", "price", "link", lacking="maker")
def cards(items):
    return f'<div class="grid">{each(items, card)}</div>'


@shape("name", "price")
def grid_rows(items):
    return each(
        [items[at : at + 4] for at in range(0, len(items), 4)],
        lambda row: f'<div class="row">{each(row, card)}</div>',
    )


@shape("name", "maker", "price", lacking="maker")
def cards_with_adverts_and_a_sidebar(items):
    advert = '<div class="promo"><h3>Join our club</h3><span>Save 10.00 €</span></div>'
    mixed = each(
        items, lambda i: card(i, " sponsored" * (i["number"] == 3)) + advert * (i["number"] in (0, 5))
    )
    return f'<div class="grid">{mixed}</div><div class="related">{each(things(98, 3), card)}</div>'


@shape("name", "maker", "price", lacking="maker")
def badge_where_the_maker_is_missing(items):
    def badged(i):
        return card(i).replace("</h3>", "</h3>" + "<span class=badge>Last one</span>" * i["odd"])

    return f'<div class="grid">{each(items, badged)}</div>'


@shape("name", "maker", "price", lacking="maker")
def items_without_classes(items):
    def item(i):
        maker = maybe("<span>{}</span>", i["maker"])
        return f"<li><span>{i['name']}</span> {maker} <span>{i['price']}</span></li>"

    return f"<ul>{each(items, item)}</ul>"


@shape("name", "maker", "price", lacking="maker")
def plain_table(items):
    return table(each(items, lambda i: f"<tr><td>{i['name']}<td>{i['maker'] or ''}<td>{i['price']}"))


@shape("name")
def one_column_of_a_table(items):
    return f"<table>{each(items, ROW)}</table>"


@shape("name", "price")
def header_in_plain_cells_and_a_total(items):
    rows = f"<tr><td>Article<td>Made by<td>Cost{each(items, ROW)}<tr><td>Total<td><td>999.00 €"
    return f"<table>{rows}</table>"


@shape("name", "price")
def table_of_divs(items):
    row = "<div class=r><div class=c>{name}</div><div class=c>{maker}</div><div class=c>{price}</div></div>"
    return f"<div class=t>{row.format(name='Article', maker='Made by', price='Cost')}{each(items, row)}</div>"


@shape("name")
def one_column_of_divs(items):
    return each(items, '<div class="r"><div class="c">{name}</div><div class="c">{maker}</div></div>')


@shape("name", "price")
def columns_that_come_and_go(items):
    if len(items) % 2:
        return table(each(items, ROW))
    return table(
        each(items, "<tr><td>{code}<td>{name}<td>1.00 €<td>{price}"), "<th>Code<th>Name<th>Tax<th>Price"
    )


@shape("name", "maker", "price")
def names_with_and_without_links(items):
    def row(i):
        name = (
            f"<b>{i['name']}</b>"
            if i["number"] == 4
            else i["name"]
            if i["odd"]
            else f"<a href=/x>{i['name']}</a>"
        )
        return ROW.format_map(i | {"name": name})

    return table(each(items, row))


@shape("group", "name", "price")
def rowspans(items):
    def rows(name, members):
        row = "<td>{name}<td>{price}"
        return f"<tr><td rowspan={len(members)}>{name}" + "<tr>".join(map(row.format_map, members))

    return table("".join(rows(*group) for group in groups(items)), "<th>Course<th>Dish<th>Price")


@shape("group", "name", "price")
def blank_cells_that_mean_ditto(items):
    rows = (
        f"<tr><td>{name * (i is members[0])}<td>{i['name']}<td>{i['price']}"
        for name, members in groups(items)
        for i in members
    )
    return table("".join(rows), "<th>Course<th>Dish<th>Price")


@shape("group", "name", "price")
def section_rows(items):
    return table(
        "".join(f"<tr><td colspan=3><b>{name}</b>{each(members, ROW)}" for name, members in groups(items))
    )


@shape("name", "price")
def repeated_header_rows(items):
    head = "<tr><th>Name<th>Maker<th>Price"
    return f"<table>{''.join(head + each(members, ROW) for _, members in groups(items))}</table>"


@shape("group", "name", "price")
def a_table_under_each_heading(items):
    return "".join(f"<h2>{name}</h2>{table(each(members, ROW))}" for name, members in groups(items))


@shape("group", "name")
def sections_named_for_their_subject(items):
    section = '<section class="{}"><h2>{}</h2><ul>{}</ul></section>'
    return "".join(
        section.format(name[:4], name, each(members, "<li>{name}")) for name, members in groups(items)
    )


@shape("group", "name", "price")
def headings_among_flat_items(items):
    return "".join(
        f"<h2>{name}</h2>{each(members, '<p>{name} <b>{price}</b></p>')}" for name, members in groups(items)
    )


@shape("name", "price")
def tabs_that_restate_the_list(items):
    again = [item | {"price": "1.00 €"} for item in reversed(items)]
    other = table(each(things(97, 4), "<tr><td>{name}<td>{day}<td>{price}"), "<th>Name<th>Sold on<th>Sum")
    return (
        f'<div class="tab active">{table(each(items, ROW))}</div>'
        f'<div class="tab">{table(each(again, ROW))}</div><div class="tab">{other}</div>'
    )


@shape("name", "price")
def only_the_second_table(items):
    return f"<h2>Sold out</h2>{table(each(things(96, 3), ROW))}<h2>In stock</h2>{table(each(items, ROW))}"


@shape("name", "maker", "price", lacking="maker")
def two_rows_and_a_spacer(items):
    def rows(i):
        maker = maybe("by <a class=who>{}</a>", i["maker"])
        return (
            f'<tr class="thing"><td>{i["number"] + 1}.<td><a href="{i["link"]}">{i["name"]}</a>'
            f'<tr><td><td class="sub"><span class="cost">{i["price"]}</span> {maker}<tr class="spacer">'
        )

    return f"<table>{each(items, rows)}<tr><td><td><a href=/more>More</a></table>"


@shape("name", "price", "maker", lacking="maker")
def an_optional_second_row(items):
    rows = each(
        items, lambda i: f"<tr><td>{i['name']}<td>{i['price']}" + maybe("<tr><td colspan=2>{}", i["maker"])
    )
    return f"<table>{rows}</table>"


@shape("name", "maker", lacking="maker")
def definition_list(items):
    return f"<dl>{each(items, lambda i: '<dt>' + i['name'] + maybe('<dd>{}', i['maker']))}</dl>"


@shape("name", "maker", "price", lacking="maker")
def flat_run_of_headings(items):
    return (
        each(items, lambda i: f"<h3>{i['name']}</h3>{maybe('<p>{}</p>', i['maker'])}<p>{i['price']}</p>")
        + "<p>Prices include tax</p>"
    )


@shape("name", "maker", "price")
def flat_run_of_paragraphs(items):
    return each(items, "<p>{name}</p><p>{maker}</p><p>{price}</p>")


@shape("day", "name", "code")
def lines_of_text_with_links(items):
    return f"<p>{each(items, '{day} - <a href={link}>{name}</a> (No. {code})<br>')}</p>"


@shape("name", "price")
def bare_lines(items):
    return f"<p>{each(items, '{name}: {price}<br>')}</p>"


@shape("name", "code", "day")
def values_that_share_a_cell(items):
    return table(each(items, "<tr><td>{name}, No. {code} (filed {day})<td>{maker}"), "<th>Case<th>Court")


@shape("name", "maker", "price")
def lines_in_a_cell(items):
    return table(each(items, "<tr><td>{name}<br>{maker}<td>from {price} each"), "<th>What<th>Price")


@shape("name", "maker", "day", lacking="maker")
def labelled_lines(items):
    def item(i):
        lines = maybe("<p><b>Maker:</b> {}", i["maker"]) + f"<p><b>Seller:</b> Elm<p>Added: {i['day']}"
        return f"<article><h2>{i['name']}</h2>{lines}</article>"

    return each(items, item)


@shape("name", "maker", lacking="maker")
def labelled_pairs(items):
    def item(i):
        pairs = maybe("<dt>Maker<dd>{}", i["maker"]) + f"<dt>Seller<dd>{MAKERS[i['number'] % 6]} Inc"
        return f"<li><a>{i['name']}</a><dl>{pairs}</dl></li>"

    return f"<ol>{each(items, item)}</ol>"


@shape("name", "code", "link")
def values_in_attributes(items):
    return (
        f"<ul>{each(items, '<li data-sku={code}><a href={link}><img alt={name!r} src=x.png></a></li>')}</ul>"
    )


@shape("name", "price")
def footnote_marks_after_names(items):
    def item(i):
        name = i["name"].replace(" ", " <sup>a</sup> ") if i["odd"] else i["name"]
        return f'<li class="dish"><p>{name} <sup>1,{i["number"]}</sup></p><p>{i["price"]}</p></li>'

    return f"<ul>{each(items, item)}</ul>"


@shape("name", "price")
def first_record_in_other_markup(items):
    lead = '<div class="hero"><h2>{name}</h2><p>Our pick</p><strong>{price}</strong></div>'
    rest = each(items[1:], "<li><a href={link}>{name}</a> <span>{price}</span></li>")
    return f'{lead.format_map(items[0])}<ul class="rest">{rest}</ul>'


@shape("name", "maker", "price")
def first_record_larger(items):
    return f'<div class="grid">{card(items[0], " big").replace("h3", "h2")}{each(items[1:], card)}</div>'


@shape("name", "tags")
def many_tags(items):
    def item(i):
        tags = "".join(f"<a class=tag>{tag}</a>" for tag in i["tags"] or [])
        return f"<article><a href=/x>{i['name']}</a>{tags}</article>"

    return each(items, item)


@shape("name", "tags")
def tags_between_commas(items):
    return table(
        each(items, lambda i: f"<tr><td>{i['name']}<td>{', '.join(i['tags'] or [])}"), "<th>Name<th>Tags"
    )


@shape("name", "price")
def cards_in_table_cells(items):
    cell = "<td><a href={link}>{name}</a><br><i>{maker}</i><br><b>{price}</b>"
    rows = "".join("<tr>" + each(items[at : at + 3], cell) for at in range(0, len(items), 3))
    return f"<table>{rows}</table>"


@shape("day", "name")
def a_date_before_each_title(items):
    return each(items, '<span class="when">{day}</span><h3>{name}</h3><p>Read on.</p>')


@shape("name", "maker")
def classes_that_vary_with_the_value(items):
    def item(i):
        stripe, brand = ["odd", "even"][i["number"] % 2], i["maker"].split()[0]
        return f"<li class={stripe}><b>{i['name']}</b> <span class={brand}>{i['maker']}</span></li>"

    return f"<ul>{each(items, item)}</ul>"


@shape("name", "price")
def a_table_for_each_day(items):
    return "".join(
        table(each(members, ROW), f"<th>{name}<th>Maker<th>Price") for name, members in groups(items)
    )


@shape("name", "price")
def a_value_over_two_cells(items):
    return table(each(items, lambda i: "<tr><td>{}<td>{}<td>{}".format(*i["name"].split(), i["price"])))


@shape("name", "code", "day")
def layout_tables_and_font_tags(items):
    row = "<tr><td><font>{day}</font><td><font><a href={link}>{code}</a></font><td><font><i>{name}</i></font>"
    head = "<tr><td colspan=3><b>Opinions</b><tr><td><b>Date</b><td><b>Docket</b><td><b>Title</b>"
    return (
        f"<table><tr><td>Menu<td>Links<td><table>{head}{each(items, row)}</table><tr><td>A<td>B<td>C</table>"
    )


@shape("name", "maker", "price")
def rows_that_open_a_hidden_row(items):
    return table(each(items, ROW + "<tr hidden><td>Notes<td colspan=2><p>Sold since {day}</p>"))


@shape("name", "price")
def prices_on_sale(items):
    def item(i):
        old = "<del>999.00 €</del>" * i["odd"]
        price = f'<span class="price{" sale" * i["odd"]}">{i["price"]}</span>'
        return f'<li><a class="name">{i["name"]}</a><div>{old}{price}</div></li>'

    return f"<ul>{each(items, item)}</ul>"


@shape("group", "code", "name")
def headings_that_are_paragraphs_too(items):
    line = "<p><a href={link}>No. {code}</a> - {name}</p>"
    return "".join(f"<p><strong>{name}</strong></p>{each(members, line)}" for name, members in groups(items))


@shape("group", "name", "code")
def a_bold_line_over_each_list(items):
    item = "<li>{name} ({code})"
    return "".join(
        f"<p><b>Released: {name}</b></p><ul>{each(some, item)}</ul>" for name, some in groups(items)
    )


@shape("code", "name", "maker", lacking="maker")
def a_cell_of_several_lines(items):
    def row(i):
        more = maybe("<br><small>{}</small>", i["maker"])
        return f"<tr><td>{i['day']}<td><a href=x>{i['code']}</a><br>{i['name']}{more}"

    return f"<table>{each(items, row)}</table>"


@shape("name", "day", "maker", lacking="maker")
def search_results_with_highlights_and_sublinks(items):
    def result(i):
        title = i["name"] if i["number"] % 3 == 1 else "<em>{}</em> {}".format(*i["name"].split())
        links = "<ul><li><a href=/a>Reviews</a><li><a href=/b>Spares</a></ul>" * (i["number"] % 4 == 0)
        about = f"<span>{i['day']}</span>" + maybe(" · <span>{}</span>", i["maker"])
        return f"<li><h3><a href={i['link']}>{title}</a></h3><div>{about}</div>{links}</li>"

    return f"<ol>{each(items, result)}</ol>"


@shape("name", "price")
def the_second_of_three_prices(items):
    return table(each(items, "<tr><td>{number}.<td>{name}<td>1.00 € / {price} / 200.00 €"))


@shape("name", "maker", "day", lacking="maker")
def a_table_for_each_record(items):
    def one(i):
        maker = maybe("<tr><td>Maker:<td>{}", i["maker"])
        return f"<table><tr><td>Title:<td>{i['name']}{maker}<tr><td>Filed:<td>{i['day']}</table><hr>"

    return each(items, one)


@shape("name", "code", "day")
def labelled_rows_with_nothing_around_them(items):
    rows = "<tr><th>Case<td>{name}<tr><th>Number<td>{code}<tr><th>Filed<td>{day}<tr><td colspan=2><hr>"
    return f"<table>{each(items, rows)}</table>"


@shape("name", "maker", "day", lacking="maker")
def labelled_pairs_with_nothing_around_them(items):
    def pairs(i):
        return f"<dt>Title<dd>{i['name']}" + maybe("<dt>Maker<dd>{}", i["maker"]) + f"<dt>Filed<dd>{i['day']}"

    return f"<dl>{each(items, pairs)}</dl>"


@shape("name", "code")
def options_of_a_menu(items):
    return f"<select>{each(items, '<option value={code}>{name}')}</select>"


@shape("name", "day", "price")
def a_group_of_rows_for_each_record(items):
    return f"<table>{each(items, '<tbody><tr><th colspan=2>{name}<tr><td>{day}<td>{price}</tbody>')}</table>"


@shape("name", "price")
def rows_whose_first_cell_is_a_header(items):
    return table(each(items, "<tr><th>{name}<td>{maker}<td>{price}"))


@shape("group", "name", "price")
def a_group_named_in_an_attribute(items):
    dish = "<div class=meal><div>{name}</div><div>{price}</div></div>"
    return "".join(
        f'<div data-course="{name}">{each(members, dish)}</div>' for name, members in groups(items)
    )


@shape("name")
def several_dishes_in_a_cell(items):
    rows = (f"<tr><td>{name}<td>{each(members, '<p>{name}</p>')}" for name, members in groups(items))
    return f"<table>{''.join(rows)}</table>"


@shape("name", "price")
def notes_in_brackets_after_some_names(items):
    def item(i):
        notes = " (Gl,Ei,2)" * (i["number"] % 3 != 1)
        return f"<li><span class=dish>{i['name']}{notes}</span><span>{i['price']}</span></li>"

    return f"<ul>{each(items, item)}</ul>"


@shape("name", "code")
def bold_lines_parted_by_rules(items):
    return each(items, "<b>{name}</b><br>Docket: {code}<br>Decided {day}<hr>")


def shown(name, seed, count=9):
    markup, records = SHAPES[name](things(seed, count))
    return site_page(markup), records


@cache
def learned(name, chosen=(0, 1)):
    """A wrapper that has been through its file."""
    page, records = shown(name, 0)
    return extract.load(extract.dump(learn_records([(page, [records[index] for index in chosen])])))


def values(wrapper, page):
    return [{name: found.value for name, found in row.items()} for row in wrapper.read(page)]
