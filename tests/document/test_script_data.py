import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import sitesift
from sitesift.diffing import compare
from sitesift.document import javascript, read
from sitesift.document.javascript import LiteralReader
from sitesift.errors import InputError
from sitesift.model.options import Scope
from sitesift.model.pages import Page
from sitesift.render.pages import highlighted

DATA = '{"build": "BUILD", "tour": {"name": "Caves", "fee": FEE}}'
SCRIPTS = [
    f'<script type="application/json" id="state">{DATA}</script>',
    f'<script type="application/ld+json">{DATA}</script>',
    f'<script type="application/json"><![CDATA[{DATA}]]></script>',
    f'<script type="text/x-config"><!--{DATA}--></script>',
    f"<script>window.__STATE__ = {DATA};</script>",
    f"<script type=module>/* it's {{here}} */ const quote = /['\"]/; start('#app', {DATA})</script>",
    f"<script>var state = JSON.parse({json.dumps(DATA)});</script>",
    f"<script>var state = JSON.parse('{DATA}');</script>",
    "<script>self['state']={build:'BUILD',go(){return 1},tour:{name:`Caves`,fee:FEE,},at:new Date}</script>",
]
REPLIES = [f"show({DATA});", f'/**/ typeof jq_1 === "function" && jq_1({DATA})', f"var tours = {DATA};"]


def filled(template, fee="7.5", build="a"):
    return template.replace("FEE", fee).replace("BUILD", build)


def html(scripts, text="Tours leave hourly."):
    return f"<html><body><h1>Tours</h1><p>{text}</p>{scripts}</body></html>"


def document(text, content_type="", **scope):
    return read(Page(text.encode(), content_type=content_type), Scope.from_json(scope))


def texts(text, content_type="", **scope):
    return [block.text for block in document(text, content_type, **scope).blocks]


def changes(old, new, **scope):
    return [(change.kind, change.old, change.new) for change in sitesift.diff(old, new, **scope).changes]


@pytest.mark.parametrize("template", [*map(html, SCRIPTS), *REPLIES])
def test_a_json_path_reaches_the_data_of_a_script_and_nothing_else(template):
    old, new = filled(template), filled(template, "9", "b").replace("hourly", "daily")
    assert changes(old, new, select=["$.tour.fee"]) == [("content", "tour.fee: 7.5", "tour.fee: 9")]
    assert changes(old, filled(template, "7.50", "b"), select=["$.tour"]) == []
    assert document(old, select=["$..[?@.fee < 8].name"]).matched
    assert not document(old, select=["$.tour.price"]).matched


@pytest.mark.parametrize("template", [*map(html, SCRIPTS), *REPLIES])
@pytest.mark.parametrize("select", [[], ["$"]])
def test_a_json_path_leaves_out_one_value_of_a_script(template, select):
    scope = {"select": select, "ignore": ["$.build"]}
    assert changes(filled(template), filled(template, build="b"), **scope) == []
    assert changes(filled(template), filled(template, "9"), **scope) != []


def test_a_value_is_left_out_of_a_script_that_css_selects():
    old, scope = filled(html(SCRIPTS[0])), {"select": ["#state"], "ignore": ["$.build"]}
    assert changes(old, filled(html(SCRIPTS[0]), build="b"), **scope) == []
    assert "content" in sitesift.diff(old, filled(html(SCRIPTS[0]), "9"), **scope).kinds


def test_an_ignore_that_matches_nothing_leaves_the_scripts_as_they_are():
    old = filled(html(SCRIPTS[-1]))
    assert changes(old, old.replace("return 1", "return 2"), ignore=["$.other"]) != []


def test_a_path_may_start_with_the_name_of_the_variable_or_element():
    page = html(
        '<script>a = {"n": 1}; window.b = {"n": 2}</script><script type=text/json id=c>{"n": 3}</script>'
    )
    assert texts(page, select=["$.b.n", "$.c.n"]) == ["n: 2", "n: 3"]
    assert texts(page, select=["$.n"]) == ["n: 1", "n: 2", "n: 3"]


def test_values_that_swap_scripts_are_a_change_of_content():
    old, new = (html(f"<script>a = {{n: {a}}}; b = {{n: {b}}}</script>") for a, b in ((1, 2), (2, 1)))
    assert "content" in sitesift.diff(old, new, select=["$.n"]).kinds


def test_css_and_a_json_path_select_together():
    assert texts(filled(html(SCRIPTS[0])), select=["$.tour.fee", "h1"]) == ["Tours", "tour.fee: 7.5"]


def test_a_path_that_matches_in_neither_page_is_refused():
    with pytest.raises(InputError, match="selects nothing"):
        changes(filled(html(SCRIPTS[0])), html(""), select=["$.fee"])


def test_jsonp_is_known_whatever_its_label_but_is_text_without_a_json_path():
    reply = 'show({"note": "<b>Shut</b>"})'
    assert texts(reply, "text/html", select=["$.note"]) == ["note: <b>Shut</b>"]
    assert texts(reply, "text/javascript") == [reply]


def test_a_view_of_the_page_shows_the_selected_value_as_text():
    pages = (filled(html(SCRIPTS[0]), fee) for fee in ("7.5", '"<i>free"'))
    old, new = (document(page, select=["$.tour.fee"]) for page in pages)
    merged = highlighted(old, new, compare(old, new).changes).merged
    assert ">7.5</del>" in merged
    assert ">&lt;i&gt;free</ins>" in merged


def test_scripts_are_not_searched_without_a_json_path():
    assert "embedded" not in vars(document(filled(html(SCRIPTS[4])), select=["p"]).source)


@pytest.mark.parametrize(
    ("code", "values"),
    [
        ("a = {b: !0, c: .5, d: -1e-3, e: undefined}", [{"b": True, "c": 0.5, "d": -0.001, "e": None}]),
        (
            "a = {b: x ? 1 : 2, ...rest, c, [d]: 1, e: f(1, [2]), g: 3}",
            [{"b": "[code] x ? 1 : 2", "e": "[code] f(1, [2])", "g": 3}],
        ),
        (
            'a = {b: /[}"]/g, c: `${x}`, d: 1 + 2, e: 0x1f}',
            [{"b": '[code] /[}"]/g', "c": "[code] `${x}`", "d": "[code] 1 + 2", "e": "[code] 0x1f"}],
        ),
        (r"a = ['it\'s \x41\u{1F600}\ud83d\ude00', , 2] // b = [3]", [["it's A😀😀", None, 2]]),
        ("a = JSON.parse(decodeURIComponent('%7B%22b%22%3A1%7D'))", [{"b": 1}]),
        ("a = 'b = [1]'; /* c = [2] */ if (d) { e = [3] }", [[3]]),
        ('a = {"b": [1, 2', []),
        ("a = " + "[" * 5000 + "; b = [1]", [[1]]),
    ],
)
def test_literals_are_read_as_javascript_would_and_code_is_quoted(code, values):
    assert [json.loads(each.json) for each in LiteralReader().read(code)][-1:] == values


@given(st.lists(st.sampled_from([*"{}[](),:=/*'\"`\\ \n.-1a!", "JSON.parse(", "é", '{"a":'])).map("".join))
def test_whatever_is_read_as_a_literal_is_json(code):
    for literal in LiteralReader().read(f"x = {code}"):
        if literal.start > 0 and f"x = {code}"[literal.start] in "{[":
            assert isinstance(json.loads(literal.json, strict=False), dict | list)


def test_the_search_of_code_stops_at_its_limit_and_plain_json_is_still_read(monkeypatch):
    monkeypatch.setattr(javascript, "MAX_SCRIPT_TOKENS", 100)
    many = ", ".join(["1"] * 100)
    page = html(
        f'<script>a = {{"n": 1, "m": [{many}]}}; b = {{m: [{many}], n: 2}}</script>'
        '<script type="application/json">{"n": 3}</script>'
    )
    assert texts(page, select=["$.n"]) == ["n: 1", "n: 3"]
