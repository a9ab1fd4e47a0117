from hypothesis import example, given, settings
from hypothesis import strategies as st

from sitesift.extract.figures import parse_cell
from sitesift.extract.rows import parse_value

PIECES = [
    "€",
    "$",
    " ",
    ".",
    ",",
    "'",
    "-",
    "/",
    " EUR",
    "KWD ",
    " kg",
    "k",
    "%",
    " March ",
    "m²",
    "٣",
    "Now: ",
]
FIGURES = st.text("0012579", min_size=1, max_size=4)


@settings(max_examples=1500)
@given(st.lists(st.sampled_from(PIECES) | FIGURES | FIGURES, max_size=6).map("".join))
@example("1.299 €")
@example("$1,299.50")
@example("0.125")
@example("12345678901234567890.25")
@example("29.02.2024")
def test_a_cell_is_parsed_as_any_value_is(text):
    assert repr(parse_cell(text)) == repr(parse_value(text))
