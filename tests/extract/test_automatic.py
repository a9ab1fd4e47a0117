"""Fields found with no examples."""

import json

import pytest

from sitesift import extract
from sitesift.errors import InputError
from tests.extract.pages import framed, parsed, reloaded, taught, values


def book(title, author, price, year, tags, series=None):
    data = json.dumps({"@type": "Book", "name": title, "isbn": f"978-{year}"})
    rows = {"Year": year, "Format": "Paperback", "Series": series}
    table = "".join(f"<tr><th>{label}</th><td>{value}</td></tr>" for label, value in rows.items() if value)
    return framed(
        f"""<h1>{title}</h1><p class="author">by {author}</p><div class="buy"><span>{price}</span></div>
        <table>{table}</table>
        <h2>Subjects</h2><ul>{"".join(f"<li>{tag}</li>" for tag in tags)}</ul>""",
        f'<title>{title} | Corner shop</title><script type="application/ld+json">{data}</script>',
    )


BOOKS = [
    book("Salt Roads", "Ann Lee", "$9.99", 1999, ["Travel", "History"]),
    book("Winter Bees", "Bo Berg", "$9.99", 2004, ["Nature", "Essays", "Insects"], "Field Notes"),
    book("The Long Tide", "Cy Dean", "$14.50", 2011, ["Sea"], "Harbour Tales"),
]
UNSEEN = book("Glass", "Di Eck", "$5.00", 2020, ["Craft", "Art"], "Makers")


def found(pages, **options):
    return reloaded(extract.learn(list(map(parsed, pages)), **options))


def test_the_fields_are_what_differs_each_once_named_and_without_its_label():
    row = values(found(BOOKS), UNSEEN)
    assert row == {
        "title": "Glass",
        "author": "Di Eck",
        "price": "$5.00",
        "price_amount": "5.00",
        "year": "2020",
        "series": "Makers",
        "subjects": ["Craft", "Art"],
        "isbn": "978-2020",
    }
    assert next(iter(row)) == "title"


def test_an_intersection_has_only_what_differs_in_all():
    assert set(found(BOOKS, combine="intersection").fields) == {"title", "author", "year", "subjects", "isbn"}


def test_a_field_that_one_page_has_and_the_other_lacks_is_a_difference():
    assert values(found(BOOKS[:2]), UNSEEN)["series"] == "Makers"


def test_a_line_of_several_values_is_also_offered_in_parts():
    pages = [
        framed(f"<h1>Inn</h1><p>{line}</p>") for line in ("€€ · Thai", "€ · Greek", "€€€ · Modern French")
    ]
    row = values(found(pages[:2]), pages[2])
    assert row["price_range"] == "€€€"
    assert "Modern French" in row.values()


def test_json_documents_give_their_keys_as_names():
    first, second, third = (
        json.dumps({"v": 1, "city": city, "wind": {"speed": speed}})
        for city, speed in (("Hull", 3), ("York", 12), ("Bath", 7))
    )
    assert values(found([first, second]), third) == {"city": "Bath", "speed": "7"}


def test_a_found_field_can_be_corrected():
    corrected = taught(found(BOOKS), BOOKS[0], year="Paperback")
    assert values(corrected, BOOKS[0])["year"] == "Paperback"


@pytest.mark.parametrize("pages", [[BOOKS[0], BOOKS[0]], ["", ""], [BOOKS[0], '{"a": 1}']])
def test_pages_with_no_difference_in_a_shared_place_are_refused(pages):
    with pytest.raises(InputError, match="no value differs"):
        found(pages)


def recipe(name, steps, description="Good."):
    data = {"@type": "Recipe", "name": name, "description": description, "recipeInstructions": steps}
    return framed(f"<h1>{name}</h1>", f'<script type="application/ld+json">{json.dumps(data)}</script>')


def test_a_list_is_still_one_where_an_item_has_a_label():
    def steps(food):
        verbs = ("Wash", "Peel", "Chop", "Boil", "Mash")
        return [*(f"{verb} the {food}." for verb in verbs), f"To serve: salt the {food}."]

    wrapper = found([recipe(food, steps(food)) for food in ("leeks", "beets")])
    assert values(wrapper, recipe("yams", steps("yams")))["recipe_instructions"] == steps("yams")


def test_a_string_of_several_lines_is_one_value():
    wrapper = found([recipe("Soup", [], "Hot.\nThick and green."), recipe("Pie", [], "Sweet.\nRound.")])
    row = values(wrapper, recipe("Tea", [], "Black.\nStrong.\nNo milk."))
    assert row == {"title": "Tea", "description": "Black. Strong. No milk."}


def test_a_label_that_every_advert_repeats_makes_no_fields():
    def page(title, first):
        adverts = "".join(f"<li>Club price: ${first + number}.99</li>" for number in range(12))
        return framed(f"<h1>{title}</h1><ul>{adverts}</ul>")

    assert len(found([page("Salt Roads", 10), page("Winter Bees", 30)]).fields) == 2


@pytest.mark.parametrize("mark", [",", " ", "'", "’"])
def test_a_number_is_cut_out_of_its_sentence_whole_however_it_is_grouped(mark):
    def page(title, count):
        return framed(f"<h1>{title}</h1><p class=views>Seen by {count} people today</p>")

    wrapper = found([page("Salt Roads", f"1{mark}200"), page("Winter Bees", "870"), page("Glass", "95")])
    assert f"3{mark}450" in values(wrapper, page("The Long Tide", f"3{mark}450")).values()


def first_dozen(page, rows, unseen):
    """The first twelve fields that are found on a page for each row, as read on one more."""
    return dict(list(values(found([page(*row) for row in rows]), page(*unseen)).items())[:12])


INNS = [("Blue Door", 1), ("Old Mill", 2), ("Three Hares", 3)]


def facts(number):
    labels = [f"Fact {letter}" for letter in "ABCDEFGHIJKLMN"]
    rows = (f"<tr><th>{label}</th><td>{at + 11}{number}</td></tr>" for at, label in enumerate(labels))
    return f"<table>{''.join(rows)}</table>"


@pytest.mark.parametrize(
    ("body", "head"),
    [
        ("<h1>{}</h1>", ""),
        ("<h1>Guide</h1><h2>{}</h2>", "<title>{} - Guide</title>"),
        ("<h1>{} <small>(closed)</small></h1>", "<title>{}</title>"),
        (
            "<h1>{}</h1>",
            '<title>Book a table at {0}</title><meta itemprop=name content="Book a table at {0}">',
        ),
    ],
)
def test_the_title_comes_first_and_without_what_every_page_adds(body, head):
    def page(name, number):
        return framed(f"{facts(number)}{body.format(name)}<p>Price: ${number}9</p>", head.format(name))

    assert next(iter(first_dozen(page, INNS, ("Red Lion", 4)).items())) == ("title", "Red Lion")


def test_copies_and_fragments_of_the_title_come_after_the_first_dozen():
    def page(name, number):
        head = f'<title>{name} - Guide</title><meta name=description content="Read all about {name} here">'
        return framed(f"<h1>{name}</h1><p><a href=/>Photos of {name}</a></p>{facts(number)}", head)

    row = first_dozen(page, INNS, ("Red Lion", 4))
    assert [value for value in row.values() if "Lion" in value] == ["Red Lion"]
    assert len(row) == 12


def test_a_price_and_a_telephone_number_need_no_label_to_be_kept():
    def page(name, number):
        return framed(f"<h1>{name}</h1>{facts(number)}<p>${number}9.50</p><div>(020) 555-010{number}</div>")

    row = first_dozen(page, INNS, ("Red Lion", 4))
    assert (row["price"], row["price_amount"], row["phone"]) == ("$49.50", "49.50", "(020) 555-0104")


@pytest.mark.parametrize(
    ("markup", "wrong", "right"),
    [
        ("<span class=price>(Save 3{}%)</span>", "price", "save"),
        ("<span class=publisher>{} March 2020</span>", "publisher", "date"),
        ("<span class=author>4.{} out of 5 stars</span>", "author", "rating"),
        ("<span class=address>(020) 555-010{}</span>", "address", "phone"),
        ('<meta itemprop=name content="https://example.com/{}.jpg">', "name", "image"),
        ("<span>1{} reviews</span>", "field_2", "reviews"),
    ],
)
def test_a_name_fits_its_values(markup, wrong, right):
    fields = found([framed(f"<h1>{name}</h1><p>{markup.format(number)}</p>") for name, number in INNS]).fields
    assert fields[1] == right
    assert wrong not in fields
