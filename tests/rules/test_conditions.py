from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sitesift.errors import InputError
from sitesift.model.changes import Change, Importance, Kind, Op
from sitesift.rules import conditions
from sitesift.rules.conditions import Facts
from sitesift.rules.parser import parse_rule, quote


def holds(rule, text="", **facts):
    return parse_rule(rule).holds(Facts(text=lambda: text, **facts))


def added(text, **details):
    return Change(Op.ADDED, Kind.CONTENT, None, text, **details)


def removed(text, **details):
    return Change(Op.REMOVED, Kind.CONTENT, text, None, **details)


def edited(went, came, kept):
    words = [("removed", went), ("added", came), ("kept", kept)]
    return Change(Op.CHANGED, Kind.CONTENT, went + kept, came + kept, tuple(w for w in words if w[1]))


@pytest.mark.parametrize(
    ("rule", "true_of", "false_of"),
    [
        ("price < 15", "14.99", "15.00"),
        ("price<=15", "15", "15.01"),
        ("price < 1300", "1.299,00 €", "1.301,00 €"),
        ("PRICE is below $1,300", "$1,299.99", "$1,300"),
        ("the price drops below 14,50 €", "14.49", "14.50"),
        ("price ≥ 15 EUR", "15,00", "9"),
        ("price = 15", "15.00 EUR", "150"),
        ("price != 15", "16", "15.0"),
        ("price > -5", "−4", "-6"),
        ("price < 15", ["20", "12"], ["20", "16"]),
        ('price = "On request"', " on  REQUEST", "Not on request"),
        ("price is On request", "On request", None),
        ("price is not ‘On request’", None, "On request"),
        ("price is empty", None, "15"),
        ("price = 1.2.3", "1.2.3", "1.2.4"),
        ("price contains „ab“", "ab 15 €", "15 €"),
        ("price doesn't contain from", "15", "From 15"),
        (r'price matches "^\d+\.99$"', "14.99", "14.990"),
        ("price > 10 AND price < 20", "15", "25"),
        ("price < 10 or price > 20 and price > 30", "5", "25"),
        ("not (price < 10 || price > 20)", "15", "25"),
    ],
)
def test_a_field_is_compared_as_a_person_would(rule, true_of, false_of):
    assert holds(rule, fields={"price": true_of})
    assert not holds(rule, fields={"price": false_of})


@pytest.mark.parametrize("name", ['"Sale price"', "“sale price”", "sale price", "sale_price"])
def test_a_name_may_have_spaces(name):
    assert holds(f"{name} < 15", fields={"Sale price": "14"})


def test_a_field_may_be_named_like_a_word_of_the_grammar():
    assert holds('"text" = a and size = M and "and" < 2', fields={"text": "a", "size": "M", "and": "1"})
    assert holds("size > 40", fields={"size": "42"})


@pytest.mark.parametrize("value", ["Free", "12 - 20 €", "1.299"])
@pytest.mark.parametrize("rule", ["price < 15", "not price < 15"])
def test_a_value_that_cannot_be_judged_alerts(rule, value):
    assert holds(rule, fields={"price": value})


def test_a_doubt_does_not_alert_when_the_answer_is_the_same_either_way():
    assert not holds("price < 1.20", fields={"price": "1.299"})
    assert not holds("price < 15 and stock = yes", fields={"price": "Free", "stock": "no"})


def test_a_value_that_disappeared_alerts_and_one_that_never_was_does_not():
    assert holds("price < 15", fields={"price": None}, alerted_fields={"price": "20"})
    assert not holds("price < 15", fields={"price": None}, alerted_fields={"price": None})


@pytest.mark.parametrize(
    ("rule", "old", "true_of", "false_of"),
    [
        ("price drops", "20", "19.99", "20.01"),
        ("price drops 10%", "20", "18", "18.01"),
        ("price falls by more than 10 percent", "20", "17.99", "18"),
        ("price drops by at least €5", "20", "15", "25"),
        ("price rises 5", "20", "25", "24"),
        ("price rises 10%", "-20", "-18", "-19"),
        ("price rises 10%", "0", "1", "0.00"),
        ("price changes 10%", "20", "22", "19"),
        ("price changes", "Soon", "Now", "Soon"),
        ("price drops 10%", "1.799", "1.599", "1.699"),
        ("price drops 10%", None, "20", None),
    ],
)
def test_a_move_counts_from_the_last_alert(rule, old, true_of, false_of):
    assert holds(rule, fields={"price": true_of}, alerted_fields={"price": old})
    assert not holds(rule, fields={"price": false_of}, alerted_fields={"price": old})


def test_a_rule_on_records_must_hold_within_one_of_them():
    rule = "price < 15 and stock = yes"
    rows = [{"price": "10", "stock": "no"}, {"price": "20", "stock": "yes"}, {"price": None, "stock": "yes"}]
    assert not holds(rule, records=[(row, row) for row in rows])
    assert holds(rule, records=[(row, row) for row in [*rows, {"price": "12", "stock": "yes"}]])


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        ('text contains "SOLD out"', True),
        ("contains 'it's back'", True),
        ('the page lacks "sold out"', False),
        ('text does not contain "kettle"', True),
        (r'text matches "^it.s \w+$"', True),
        ('text does not match "sold"', False),
    ],
)
def test_text_is_found_whatever_its_case_spacing_and_quotes(rule, expected):
    assert holds(rule, text="Sold\u00a0out\nIt’s back") is expected


def test_added_text_is_a_phrase_that_the_change_brought_about():
    changes = [edited("Out of", "In", " stock today")]
    assert holds('added contains "in stock"', changes=changes)
    assert holds('removed text contains "out of stock"', changes=changes)
    assert not holds('added contains "today"', changes=changes)
    assert not holds('removed contains "in stock"', changes=changes)
    assert holds(r'added matches "\d+ EUR"', changes=[edited("19", "17", " EUR")])


def test_many_small_counts_are_not_taken_for_a_huge_one():
    assert holds("matches " + quote(r"(\d{4}-)+(\w{8}){2}" * 20), text=("1234-" + "a" * 16) * 20)


def test_a_pattern_that_takes_too_long_alerts(monkeypatch):
    monkeypatch.setattr(conditions, "MAX_MATCH_SECONDS", 0.01)
    assert not holds('text matches "^(a|aa)+$"', text="aaaa!")
    assert holds('text matches "^(a|aa)+$"', text="a" * 60 + "!")


@pytest.mark.parametrize(
    ("rule", "true_of", "false_of"),
    [
        ("only additions", [added("a"), edited("", "b", " c")], [added("a"), edited("x", "b", " c")]),
        ("only additions", [added("a"), Change(Op.REMOVED, Kind.COSMETIC, "<b>", None)], []),
        ("only removals", [removed("a")], [removed("a"), added("b")]),
        ("additions", [removed("a"), added("b")], [Change(Op.MOVED, Kind.CONTENT, "a", "a")]),
        ("removals", [removed("a"), added("b")], [added("b")]),
        (
            "New Items",
            [added("a", item=True), removed("b", item=True)],
            [added("a"), removed("b", item=True)],
        ),
        ("removed items", [removed("b", item=True)], [removed("b")]),
    ],
)
def test_the_shape_of_a_change_can_be_asked_for(rule, true_of, false_of):
    assert holds(rule, changes=true_of)
    assert not holds(rule, changes=false_of)


@pytest.mark.parametrize(("size", "limit"), [("{} words", 5), ("{} chars", 9), ("{} lines", 2), ("{}%", 10)])
def test_size_counts_all_since_the_last_alert(size, limit):
    since = [added("a b c"), edited("x", "yy z", " kept words")]
    facts = {"text": "word " * 54, "changes": since[1:], "changes_since_alert": lambda: since}
    assert holds(f"size >= {size.format(limit)}", **facts)
    assert not holds(f"size > {size.format(limit)}", **facts)


def test_text_without_spaces_still_has_a_size():
    assert holds("size >= 5 words", changes_since_alert=lambda: [added("价格已经下调")])


def test_the_older_version_is_read_only_when_needed_and_once():
    reads = []
    facts = Facts(changes_since_alert=lambda: reads.append(1) or [])
    parse_rule("new items and size > 1 word").holds(facts)
    assert not reads
    parse_rule("size > 1 word or size > 1%").holds(facts)
    assert len(reads) == 1


def test_the_text_of_the_page_is_put_together_only_for_a_rule_that_asks():
    reads = []
    facts = Facts(text=lambda: reads.append(1) or "Tea")
    parse_rule("size >= 3 words or new items").holds(facts)
    assert not reads
    parse_rule("size > 1%").holds(facts)
    assert reads


def test_a_rule_on_a_field_that_is_not_followed_is_refused():
    rule = parse_rule('Price < 15 and text contains "x" or stock changes')
    assert rule.fields == ("Price", "stock")
    rule.check_fields(["price", "stock"])
    with pytest.raises(InputError, match=r"'stock'.*choose from price"):
        rule.check_fields(["price"])
    with pytest.raises(InputError, match="give a unit"):
        parse_rule("size > 20").check_fields([])


@pytest.mark.parametrize(
    ("rule", "complaint"),
    [
        ("", "a condition is missing"),
        ("price < 15 and", "a condition is missing"),
        ("price", "not a whole condition"),
        ('text contains "a" or "b"', "not a whole condition"),
        ("price <", "add a number"),
        ("price < cheap", "not a number"),
        ("price < 15k", "not a number"),
        ("price < 1,299", "write 1299, or 1.2990"),
        ("price < 15 stock = yes", "more than one thing"),
        ("(price < 15", "never closed"),
        ("price < 15)", "out of place"),
        ('text contains "sale', "never closed"),
        ('text contains " "', "empty"),
        ("text < 5", "contains, lacks or matches"),
        ('text matches "("', "not a regular expression"),
        ('text matches "(?a)(?u)x"', "not a regular expression"),
        ('text matches "(?V0)(?V1)"', "not a regular expression"),
        pytest.param(
            f'text matches "{"(" * 2000}{")" * 2000}"', "not a regular expression", id="deep pattern"
        ),
        ('text matches "(?(²"', "not a regular expression"),
        ('text matches "a{99999}"', "repeats too much"),
        ('text matches "(){9999}"', "repeats too much"),
        ('text matches "((a{50}[)]){50}){50}"', "repeats too much"),
        (f'text matches "{"(" * 16}a{")+" * 16}"', "repeats too much"),
        ('text matches "((?r)(?R)*?(?1))"', "no recursion"),
        ("__import__('os').getcwd()", "not a whole condition"),
        pytest.param("(" * 21 + "new items" + ")" * 21, "over 20 deep", id="parentheses"),
        pytest.param("not " * 2000 + "new items", "over 20 deep", id="nots"),
        pytest.param("x" * 10_001, "the limit is 10,000", id="length"),
    ],
)
def test_a_bad_rule_is_refused_in_one_line(rule, complaint):
    with pytest.raises(InputError, match=complaint) as refusal:
        parse_rule(rule)
    assert str(refusal.value).isprintable()
    assert len(str(refusal.value)) < 300


def test_a_long_list_of_phrases_is_no_nesting():
    assert holds(" or ".join(f'contains "w{n}."' for n in range(400)), text="w399.")


@given(st.text(st.sampled_from("\"'“”\\()a <\n") | st.characters()))
def test_any_text_can_be_quoted(text):
    assert parse_rule(f"{quote(text)} = 1").fields == (text,)


@given(st.lists(st.sampled_from(["price", "text", "size", "drops", "matches", "not", "or", *'<=()1%"’'])))
def test_any_words_are_either_a_rule_or_refused(words):
    with suppress(InputError):
        assert holds(" ".join(words), fields={"price": "1"}, text="a") in (True, False)


@pytest.mark.parametrize(
    ("rule", "holds_for"),
    [
        ("importance >= normal", ["normal", "major"]),
        ("Importance is above minor", ["normal", "major"]),
        ("major changes", ["major"]),
        ("importance < major", ["minor", "normal"]),
    ],
)
def test_a_rule_on_importance_looks_at_the_most_important_change(rule, holds_for):
    def changes(importance):
        return [added("Updated", importance=Importance.MINOR), added("Tea", importance=importance)]

    assert [each for each in Importance if holds(rule, changes=changes(each))] == holds_for
    assert parse_rule(rule).asks_for_importance


def test_a_field_may_still_be_called_importance():
    assert holds("importance >= 3", fields={"importance": "4"})
    assert not holds("importance = major", fields={"importance": "minor"})


def test_a_misspelt_rule_on_importance_says_what_to_write():
    with pytest.raises(InputError, match="choose from minor, normal, major"):
        parse_rule("importance >= high")
    with pytest.raises(InputError, match="write importance >= normal"):
        parse_rule("importance = major").check_fields([])
