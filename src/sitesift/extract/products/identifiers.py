"""A product's codes and brand, as a page labels them or marks them up."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import cycle, islice
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from sitesift import lexicon
from sitesift.extract.products.area import ProductArea
from sitesift.extract.products.weights import Features
from sitesift.lexicon.folding import lowered

_LABEL = (
    r"^\W{0,2}(?:(?P<gtin><product.gtin>)|(?P<model><product.model>)|(?P<sku><product.sku>)"
    r"|(?P<brand><product.brand>))(?![^\W\d])[\s.#№°º–-]*+"
    r"(?:[:：=][\s#]*|$|(?=[\w./-]*\d))"  # Then comes a colon, nothing, or a code.
)
_CODE = re.compile(r"(?=[A-Za-z._/-]*\d)[A-Za-z\d][A-Za-z\d._/+-]{1,38}[A-Za-z\d]|[A-Z][A-Z_-]{2,38}[A-Z]")
_SPACED_CODE = re.compile(r"[A-Z\d][A-Z\d./-]*(?: [A-Z\d][A-Z\d./-]*){1,3}")
_CODE_IN_URL = re.compile(
    r"(?<![A-Za-z\d])[A-Z\d]*\d{4}[A-Z\d]*(?![A-Za-z\d])|(?<!\d)\d{5,}|\bB0[A-Z\d]{8}\b"
)
_SKU_NAME = re.compile(r"\bsku\b|\b(?:product|item|article).?(?:code|id|number)\b")
_ENDS_IN_CODE = re.compile(r"(?:\D*[\s:：#])?((?=\S*\d{3})(?!\d+[.,]\d\d$)[A-Za-z\d][A-Za-z\d._/+-]+)")
_PRODUCT_IDS = (
    "data-sku",
    "data-product-sku",
    "data-product-id",
    "data-productid",
    "data-pid",
    "data-item-id",
)
_ID_INPUTS = (
    "input[type=hidden]:is([name*=sku i], [name*=product i], [name*=item i], [name$=id i], [name=asin i])"
)
_MAX_LABELLED_LENGTH = 70
_MAX_NAMED_DISTANCE = 200
_MIN_ID_LENGTH = 5


class LabelledValue(NamedTuple):
    kind: str  # "sku", "model", "gtin" or "brand".
    value: str
    at: int  # The index of its label's text run.


class ShownIdentifiers:
    def __init__(self, area: ProductArea) -> None:
        self._area = area

    def first(self, kind: str) -> str:
        return next((each.value for each in self._labelled if each.kind == kind), "")

    def sku_evidence(self, stated: Iterable[str], url: str) -> dict[str, Features]:
        """Each code that may be the SKU, with what the page shows of it."""
        evidence: dict[str, Features] = defaultdict(dict)
        for kind in ("sku", "model"):
            values = dict.fromkeys(each.value for each in self._labelled if each.kind == kind)
            for place, value in enumerate(values):
                evidence[value] |= {
                    f"sku_labelled_{kind}": True,
                    "sku_labelled_later": place > 0,
                    "sku_one_of_many": len(values) > 2,
                }
        if named := next(self._named(), None):
            evidence[named]["sku_named"] = True
        parts = urlsplit(url)
        in_url = [
            code
            for code in _CODE_IN_URL.findall(unquote(f"{parts.path}?{parts.query}"))
            if len(code) >= _MIN_ID_LENGTH
        ]
        for code in in_url:
            if self._is_shown(code) or code in self._ids:
                evidence[code]["sku_page_id"] = True
        for code in filter(None, stated):
            evidence[code]["sku_stated_and_shown"] = self._is_shown(code)
        for code, features in evidence.items():
            features["sku_in_url"] = len(code) >= _MIN_ID_LENGTH and _squeezed(code) in _squeezed(url)
        return evidence

    @cached_property
    def _texts(self) -> list[tuple[int, str]]:
        """The short text runs, from a little before the name on. Details are often folded away."""
        area = self._area
        start = area.near[0][0] if area.near else area.name.start
        texts = enumerate((text_run.text for text_run in area.tree.text_runs[start : area.body.end]), start)
        return [(index, text) for index, text in texts if len(text) <= _MAX_LABELLED_LENGTH]

    @cached_property
    def _labelled(self) -> list[LabelledValue]:
        """The nearest to the name first."""
        area, found = self._area, []
        for index, text in self._texts:
            for part in text.split("|") if "|" in text else (text,):
                if (match := lexicon.search(_LABEL, lowered(part))) and area.is_own(area.node_at(index)):
                    kind = next(name for name, value in match.groupdict().items() if value)
                    rest = part[match.end() :].strip()
                    if value := _as_value(kind, rest or self._value_after(index)):
                        found.append(LabelledValue(kind, value, index))
        return sorted(found, key=lambda each: area.distance(area.name.start, each.at))

    def _value_after(self, index: int) -> str:
        following = self._area.tree.text_runs[index + 1 : min(index + 3, self._area.body.end)]
        return next(filter(None, (each.text.lstrip(" .:：#-") for each in following)), "")

    def _named(self) -> Iterator[str]:
        """The codes near the name that a class calls a SKU."""
        area = self._area
        for index, text in sorted(
            area.around(area.name.start, _MAX_NAMED_DISTANCE), key=lambda run: run[0] < area.name.start
        ):
            if len(text) <= _MAX_LABELLED_LENGTH and (found := _ENDS_IN_CODE.fullmatch(text)):
                node = area.node_at(index)
                own = (each for each in islice(node.lineage(), 2) if each.size <= 2)
                if any(_SKU_NAME.search(area.names_of(each)) for each in own) and area.is_own(node):
                    yield found[1]

    @cached_property
    def _ids(self) -> set[str]:
        """What the page's markup gives as the ids of products."""
        tree = self._area.tree
        ids = {value for name in _PRODUCT_IDS for value in tree.attribute_values(name)}
        return ids | {node.attribute("value") or "" for node in tree.select(_ID_INPUTS)}

    def _is_shown(self, code: str) -> bool:
        found = (text for _, text in self._texts if code in text)
        return any(re.search(rf"(?<![\w/-]){re.escape(code)}(?![\w/-])", text) for text in found)


def valid_gtin(text: str) -> str:
    """The digits of a GTIN (an EAN, a UPC or an ISBN-13), if its check digit is right; else nothing."""
    digits = re.sub("[ -]", "", text)
    if not re.fullmatch("[0-9]{8}|[0-9]{12,14}", digits) or not digits.strip("0"):
        return ""
    total = sum(int(digit) * weight for digit, weight in zip(reversed(digits), cycle((1, 3))))
    return "" if total % 10 else digits


def _as_value(kind: str, text: str) -> str:
    if kind == "brand":
        return text if len(text) <= _MAX_LABELLED_LENGTH // 2 and re.search(r"[^\W\d]", text) else ""
    if kind == "gtin":
        return valid_gtin(text) or valid_gtin(re.split("[ ,;/]", text)[0])
    if _SPACED_CODE.fullmatch(text) and re.search(r"\d", text):
        return text
    code = text.partition(" ")[0].rstrip(".,;)")
    return code if _CODE.fullmatch(code) and (code == text or re.search(r"\d{3}", code)) else ""


def _squeezed(text: str) -> str:
    return re.sub(r"[\W_]", "", text).lower()
