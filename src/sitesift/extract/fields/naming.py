"""Name a field that was found with no examples, from what its page calls it. A name must fit the values."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from statistics import fmean

from sitesift import lexicon
from sitesift.document.tree import Node, ValueSpan, common_ancestor
from sitesift.extract.extractor import unused_name
from sitesift.extract.fields.columns import CandidateField
from sitesift.extract.fields.value_types import ValueType
from sitesift.extract.shapes import has_digits, has_letters
from sitesift.extract.weights import MatchWeights
from sitesift.lexicon.values import CURRENCY_SIGN, find_prices

_WORDS = re.compile(r"[A-Z]?[a-z]+\d*|[^\W_]+")
_MAX_WORDS = 4
_MAX_IN_A_PAIR = 4  # Text runs of an element that holds just a value and its caption.
# Keys that say little by themselves: the key above them says whose they are.
_VAGUE_KEYS = frozenset({"name", "text", "value", "url", "item"})
_LINKS = {ValueType.WEBSITE, ValueType.URL, ValueType.IMAGE}
_WORDING = {ValueType.OTHER, ValueType.PROSE}


def name_columns(columns: list[CandidateField], title: CandidateField | None) -> dict[str, CandidateField]:
    names: dict[CandidateField, str] = {}
    for number, column in enumerate(columns, 1):
        if column is title and column.first[0].tree.at("/html"):  # In JSON or XML it keeps its key.
            options = ["title"]
        else:
            options = [
                *([] if column.cut == "amount" else own_names(column)),
                *_last_resorts(column, names),
                f"field_{number}",
            ]
        free = (name for name in options[:-1] if name not in names.values())
        names[column] = next(free, unused_name(options[0], names.values()))
    return {name: column for column, name in names.items()}


def own_names(column: CandidateField) -> list[str]:
    """What the pages call the column, the best first."""
    if column.names is None:
        names = dict.fromkeys(filter(None, map(_snake_case, _names_on_the_page(column))))
        column.names = [name for name in names if _fits(name, column)]
    return column.names


def stated_name(column: CandidateField) -> str:
    """Its best name, or for a part that of the whole. Empty if it has none."""
    return next(iter(own_names(column)), stated_name(column.whole) if column.whole else "")


def name_words(name: str) -> list[str]:
    """Without numbers, so that `isbn13` is an `isbn`."""
    return re.findall(r"[^\d_]+", name)


def key_of(span: ValueSpan) -> str:
    """The value's key in JSON, XML, microdata or Open Graph."""
    node = span.node
    if node.is_data and node.tag != "meta":
        return naming_key(node).tag
    keys = ("[itemprop=", "[property=", "[name=") if node.tag == "meta" else ("[itemprop=", "[property=")
    names = (name for each in node.with_same_text() for name in each.names if name.startswith(keys))
    key = re.split("[=:]", next(names, ""))[-1].removesuffix("]")
    if key in _VAGUE_KEYS:
        outer = (own for each in node.lineage() if (own := each.attribute("itemprop")) and own != key)
        return next((own for own in outer if not own.startswith("mainEntity")), key)
    return key


def naming_key(node: Node) -> Node:
    """The key that says what a value of JSON is: `author` rather than the `name` within it."""
    is_nested = node.parent and node.parent.depth > 1 and not node.parent.tag[:1].isupper()
    return node.parent if node.parent and is_nested and node.tag in _VAGUE_KEYS else node


def _names_on_the_page(column: CandidateField) -> Iterator[str]:
    places = [each for each in (column, *column.duplicates) if not each.whole]
    yield from (key_of(each.first[1][0]) for each in places)
    shown = sorted((each for each in places if not each.node.is_data), key=_is_hidden)
    yield from (source(each) for each in shown for source in (_label, _class))
    yield from (source(each) for each in shown for source in (_heading, _fixed_words))
    yield from ("heading" for each in shown if any(node.tag == "h1" for node in each.node.with_same_text()))


def _is_hidden(column: CandidateField) -> bool:
    page, (span, *_) = column.first
    return not page.tree.is_shown(span.start, span.end)


def _last_resorts(column: CandidateField, names: dict[CandidateField, str]) -> Iterator[str]:
    if column.node.tag == "title" and not column.whole:
        yield "page_title"
    if column.value_type not in (ValueType.NUMBER, ValueType.OTHER):
        yield column.value_type.value
    if column.whole and (whole := names.get(column.whole) or stated_name(column.whole)):
        yield f"{whole}_{'amount' if column.cut in ('amount', 'quantity') else 'part'}"


def _label(column: CandidateField) -> str:
    page, (span, *_) = column.first
    context = page.context_at(span.start)
    return (context.inner_label if span.lead else "") or context.label


def _class(column: CandidateField) -> str:
    """A class names the value only where the value is most of what the element says."""
    page, spans = column.first
    length = sum(map(len, column.values[page]))
    nodes = islice(spans[0].node.lineage(), MatchWeights.near_levels)
    filled = (node for node in nodes if len(page.tree.text_of(node)) < 2 * length or node.size == 1)
    parted = (_WORDS.findall(name) for node in filled for name in node.names)
    words = (word.lower() for each in parted for word in (*each[-1:], *each[:1]))
    return next((word for word in words if word in lexicon.words("field.of_page")), "")


def _heading(column: CandidateField) -> str:
    """The words before the value, if they are the same on each page, and its heading or its only company."""
    first, *others = (page.context_at(spans[0].start) for page, spans in column.cells.items())
    if first.previous is None or any(other.words_before != first.words_before for other in others):
        return ""
    before = first.page.context_at(first.previous)
    is_pair = common_ancestor(before.node, first.node).size <= _MAX_IN_A_PAIR and "h1" not in before.tags
    is_caption = is_pair and bool(others) and not has_digits(before.text)
    return first.words_before if is_caption else first.heading


def _fixed_words(column: CandidateField) -> str:
    """The words that always stand beside a figure, as in "Invoice $95" or "12 reviews"."""
    texts = column.texts()
    if column.many or len(texts) == 1 or column.value_type is not ValueType.OTHER:
        return ""
    wordings = {" ".join(re.findall(r"[^\W\d]{3,}", text)) for text in texts}
    return wordings.pop() if len(wordings) == 1 and all(map(has_digits, texts)) else ""


def _fits(name: str, column: CandidateField) -> bool:
    """Whether the values are what the name promises. Its last telling word counts, as in `price_date`."""
    promises = lexicon.meanings("field.promise")
    promise = next((promises[word] for word in reversed(name_words(name)) if word in promises), None)
    value_type, texts = column.value_type, column.texts()
    match promise:
        case "price":
            return value_type is ValueType.NUMBER or _most(map(_has_price, texts))
        case "figure":
            return value_type not in (*_LINKS, ValueType.PROSE) and _most(map(has_digits, texts))
        case "link":
            return value_type in _LINKS or _most("." in text and " " not in text for text in texts)
        case "email":
            return _most("@" in text for text in texts)
        case "name":
            return value_type is ValueType.OTHER and _most(map(_is_mostly_letters, texts))
        case "text":
            return value_type in _WORDING and _most(map(_is_mostly_letters, texts))
    return value_type not in (ValueType.PHONE, ValueType.IMAGE)


def _has_price(text: str) -> bool:
    """A range such as "€€" has only the sign."""
    return any(find_prices(text)) or bool(re.search(CURRENCY_SIGN, text))


def _is_mostly_letters(text: str) -> bool:
    return sum(map(str.isalpha, text)) > sum(map(str.isdigit, text))


def _most(verdicts: Iterable[bool]) -> bool:
    return fmean(verdicts) >= 1 / 2


def _snake_case(text: str) -> str:
    words = re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=\w)['’](?=s\b)s", " ", text))
    name = "_".join(words).casefold()
    is_initial = len(name) == 1 and name.isascii()
    return name if len(words) <= _MAX_WORDS and has_letters(name) and not is_initial else ""
