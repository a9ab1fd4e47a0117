import json

import pytest

import sitesift
from sitesift.document.parsed import ParsedPage
from sitesift.errors import InputError, MismatchError
from sitesift.extract import load
from sitesift.model.pages import Page

FORMS = [
    '<script id="__DATA__" type="application/json">%s</script>',
    "<script>window.__STATE__ = %s;</script>",
    "<script>boot(%s)</script>",
]


def page(data, text="Tours leave hourly.", form=FORMS[0]):
    return f"<html><body><h1>Cave tours</h1><p>{text}</p>{form % json.dumps(data)}</body></html>"


def stored(*arguments, **options):
    return sitesift.Wrapper.loads(sitesift.learn(*arguments, **options).dumps())


def tours(*pairs):
    return {"tours": [{"name": name, "rate": {"fee": fee}} for name, fee in pairs]}


@pytest.mark.parametrize("form", FORMS)
def test_a_value_that_only_a_script_holds_is_followed_beside_one_that_is_shown(form):
    wrapper = stored(page({"tour": {"fee": "7.50"}}, form=form), {"fee": "7.50", "title": "Cave tours"})
    changed = page({"tax": "7.50", "tour": {"old": "7.50", "fee": "9.00"}}, form=form)
    assert wrapper.extract(changed) == [{"fee": "9.00", "title": "Cave tours"}]
    assert wrapper.extract(page({"tax": "7.50"}, form=form)) == [{"fee": None, "title": "Cave tours"}]


def test_a_value_of_jsonp_is_followed_by_its_key_whatever_the_callback():
    wrapper = stored('one({"low": 1.2, "high": 3.4});', {"level": "3.4"})
    assert wrapper.extract('two({"high": 5.1, "mean": 3.4, "low": 1.0});') == [{"level": "5.1"}]


def test_what_the_page_shows_wins_over_its_scripts():
    wrapper = stored(page({"fee": "7.50", "left": 14}, "Fee: 7.50"), {"fee": "7.50", "left": "14"})
    assert wrapper.extract(page({"fee": "7.50", "left": 3}, "Fee: 9.00")) == [{"fee": "9.00", "left": "3"}]


def test_an_example_belongs_to_the_page_that_shows_it_not_to_one_whose_script_mentions_it():
    wrapper = stored([page({"next": "7.50"}, "Fee: 4.00"), page({}, "Fee: 7.50")], {"fee": "7.50"})
    assert wrapper.extract(page({"next": "1.00"}, "Fee: 9.00")) == [{"fee": "9.00"}]


def test_a_wrapper_of_shown_values_never_reads_scripts():
    wrapper = load(sitesift.learn(page({"fee": "7.50"}, "Fee: 7.50"), {"fee": "7.50"}).dumps())
    source = ParsedPage(Page(page({"fee": "9.00"}, "Fee: 9.00").encode()))
    assert wrapper.read(source)[0]["fee"].value == "9.00"
    assert not wrapper.reads_scripts
    assert "in_scripts" not in vars(source.embedded)


def test_a_number_may_be_typed_as_a_browser_shows_it():
    assert stored(page({"a": 7.5}), {"fee": "£7.50"}).extract(page({"a": 9.25})) == [{"fee": "9.25"}]
    assert stored(page({"fee": 7}), {"fee": "£7.00"}).extract(page({"fee": 9})) == [{"fee": "9"}]
    with pytest.raises(InputError, match="is not on the page"):
        sitesift.learn(page({"retries": 7}), {"fee": "£7.00"})


def test_an_item_of_an_array_is_followed_by_its_name():
    wrapper = stored(page(tours(("Short", 4.5), ("Long", 7.5), ("Night", 12.5))), {"fee": "7.5"})
    assert wrapper.extract(page(tours(("Long", 8.5), ("Dawn", 7.5), ("Short", 4.5)))) == [{"fee": "8.5"}]
    assert wrapper.extract(page(tours(("Short", 4.5), ("Night", 12.5)))) == [{"fee": None}]


def test_a_value_under_an_id_stays_with_that_id_unless_each_page_has_its_own():
    one_of_two = stored(page({"Tour:1": {"fee": 4.5}, "Tour:2": {"fee": 7.5}}), {"fee": "7.5"})
    assert one_of_two.extract(page({"Tour:2": {"fee": 8.5}, "Tour:1": {"fee": 7.5}})) == [{"fee": "8.5"}]
    assert one_of_two.extract(page({"Tour:1": {"fee": 4.5}})) == [{"fee": None}]
    alone = stored(page({"Tour:2": {"fee": 7.5}}), {"fee": "7.5"})
    assert alone.extract(page({"Tour:31": {"fee": 8.5}})) == [{"fee": "8.5"}]


def test_a_list_of_values_is_read_from_a_script():
    wrapper = stored(page({"days": ["Monday", "Friday"]}), {"days": ["Monday", "Friday"]})
    days = ["Tuesday", "Friday", "Sunday"]
    assert wrapper.extract(page({"days": days})) == [{"days": days}]


def test_a_wrapper_stores_little_of_the_data_besides_its_value():
    data = {"session": "s3cret", "menu": list(range(5000)), "tour": {"fee": "7.50"}}
    text = sitesift.learn(page(data), {"fee": "7.50"}).dumps()
    assert "s3cret" not in text
    assert len(text) < 1000


def test_a_page_without_the_data_is_of_another_template():
    with pytest.raises(MismatchError):
        stored(page({"fee": "7.50"}), {"fee": "7.50"}).extract("<h1>Sign in</h1>")


def test_a_wrapper_is_taught_further_values_in_any_order():
    first = page({"fee": "7.50", "guide": "Ines"})
    wrapper = stored(first, {"title": "Cave tours"})
    for fields in ({"fee": "7.50"}, {"when": "hourly"}, {"guide": "Ines"}):
        wrapper = sitesift.Wrapper.loads(wrapper.teach(first, fields).dumps())
    assert wrapper.extract(page({"fee": "9.00", "guide": "Omar"}, "Tours leave daily.")) == [
        {"title": "Cave tours", "fee": "9.00", "when": "daily", "guide": "Omar"}
    ]


@pytest.mark.parametrize("made", [page, lambda data: f"show({json.dumps(data['tours'])})"])
def test_records_are_learned_from_a_script(made):
    examples = [{"name": "Short", "fee": "4.5"}, {"name": "Long", "fee": "7.5"}]
    wrapper = stored(made(tours(("Short", 4.5), ("Long", 7.5), ("Night", 12.5))), examples)
    assert wrapper.extract(made(tours(("Dawn", 3.5), ("Long", 8.5)))) == [
        {"name": "Dawn", "fee": "3.5"},
        {"name": "Long", "fee": "8.5"},
    ]
