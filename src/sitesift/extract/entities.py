"""The articles, recipes, events and jobs that a page describes with schema.org, each as a flat record."""

import re
from collections.abc import Callable, Iterator
from typing import TypeAlias

from sitesift.document.page_url import resolved_url
from sitesift.document.parsed import ParsedPage
from sitesift.document.schema_org import ARTICLE_TYPE, EVENT_TYPE, SchemaItem, one_line, without_tags

Entity: TypeAlias = dict[str, str | list[str] | None]
_Values: TypeAlias = dict[str, str | list[str]]

_MAX_SECTION_DEPTH = 4
_DURATION = re.compile(r"P(?:0Y)?(?:0M)?(?:(\d{1,4})D)?T?(?:(\d{1,4})H)?(?:(\d{1,5})M)?(?:[\d.]+S)?")
_ADDRESS_PARTS = ("streetaddress", "addresslocality", "addressregion", "postalcode", "addresscountry")


def read_entities(page: ParsedPage) -> list[Entity]:
    """Records of one type have the same keys. What is not stated is None, or an empty list."""
    if not page.is_html:
        return []
    entities: list[Entity] = []
    for items in page.embedded.schema_items:
        # A page that has two syntaxes says the same in both.
        known = {entity["type"] for entity in entities}
        found = (_entity(item, page) for item in items)
        entities += (each for each in found if each and each["type"] not in known)
    return _merged(entities)


def _entity(item: SchemaItem, page: ParsedPage) -> Entity | None:
    types = " ".join(item.types)
    for name, (pattern, read) in _TYPES.items():
        if pattern.search(types) and (title := item.text("headline", "title", "name")):
            values: _Values = {
                "type": name,
                "title": item.text("name") or title if name == "recipe" else title,
                **read(item),
                "description": item.text("description"),
                "image": resolved_url(page, item.url("image")) or "",
                "url": resolved_url(page, item.url("url") or item.url("mainentityofpage")) or "",
            }
            return {key: None if value == "" else value for key, value in values.items()}
    return None


def _merged(entities: list[Entity]) -> list[Entity]:
    """A site's plug-ins may each describe the same thing. One event may be held on several days."""
    merged: dict[str, Entity] = {}
    for entity in entities:
        identity = repr([entity.get(key) for key in ("type", "title", "start", "venue", "locations")])
        first = merged.setdefault(identity, entity)
        first |= {key: value for key, value in entity.items() if not first[key]}
    return list(merged.values())


def _article(item: SchemaItem) -> _Values:
    return {
        "authors": _names(item, "author"),
        "publisher": _name(item, "publisher"),
        "published": item.text("datepublished", "datecreated"),
        "modified": item.text("datemodified"),
        "section": item.text("articlesection"),
        "keywords": _comma_separated(item.texts("keywords")),
    }


def _recipe(item: SchemaItem) -> _Values:
    return {
        "authors": _names(item, "author"),
        "published": item.text("datepublished"),
        "ingredients": _lines(item, "recipeingredient") or _lines(item, "ingredients"),
        "steps": _lines(item, "recipeinstructions"),
        "servings": item.text("recipeyield"),
        "prep_minutes": _minutes(item.text("preptime")),
        "cook_minutes": _minutes(item.text("cooktime")),
        "total_minutes": _minutes(item.text("totaltime")),
        "categories": _comma_separated(item.texts("recipecategory")),
        "cuisines": _comma_separated(item.texts("recipecuisine")),
        "calories": _inner(item, "nutrition", "calories"),
        "rating": _inner(item, "aggregaterating", "ratingvalue"),
    }


def _event(item: SchemaItem) -> _Values:
    status = item.text("eventstatus").rpartition("/")[2].removeprefix("Event")
    return {
        "start": item.text("startdate"),
        "end": item.text("enddate"),
        "status": re.sub("(?<=[a-z])(?=[A-Z])", " ", status).lower(),
        "venue": _name(item, "location"),
        "address": next(_addresses(item, "location"), ""),
        "performers": _names(item, "performer"),
        "organizer": _name(item, "organizer"),
        "price": _inner(item, "offers", "price", "lowprice"),
        "currency": _inner(item, "offers", "pricecurrency"),
    }


def _job(item: SchemaItem) -> _Values:
    salary = next(iter(item.items("basesalary")), item)
    amount = next(iter(salary.items("value")), salary)
    exact = amount.text("value", "basesalary")
    places = [*_addresses(item, "joblocation"), *item.texts("joblocation", ())]
    is_remote = item.text("joblocationtype").upper() == "TELECOMMUTE"
    terms = _comma_separated(item.texts("employmenttype"))
    return {
        "company": _name(item, "hiringorganization"),
        "locations": list(dict.fromkeys(places + ["Remote"] * is_remote)),
        "employment_types": [term.replace("_", " ").lower() for term in terms],
        "salary_min": amount.text("minvalue") or exact,
        "salary_max": amount.text("maxvalue") or exact,
        "salary_period": (amount.text("unittext") or salary.text("unittext")).lower(),
        "currency": salary.text("currency") or item.text("salarycurrency"),
        "published": item.text("dateposted"),
        "expires": item.text("validthrough"),
    }


_TYPES: dict[str, tuple[re.Pattern[str], Callable[[SchemaItem], _Values]]] = {
    "recipe": (re.compile(r"\brecipe\b"), _recipe),
    "job": (re.compile(r"\bjobposting\b"), _job),
    "event": (EVENT_TYPE, _event),
    "article": (ARTICLE_TYPE, _article),
}


def _names(item: SchemaItem, name: str) -> list[str]:
    return item.texts(name, ("name",))


def _name(item: SchemaItem, name: str) -> str:
    return next(iter(_names(item, name)), "")


def _inner(item: SchemaItem, name: str, *inner_names: str) -> str:
    return next(filter(None, (inner.text(*inner_names) for inner in item.items(name))), "")


def _addresses(item: SchemaItem, name: str) -> Iterator[str]:
    for place in item.items(name):
        for address in place.values("address") or [place]:
            parts = [one_line(address)] if isinstance(address, str) else map(address.text, _ADDRESS_PARTS)
            if text := ", ".join(dict.fromkeys(filter(None, parts))):
                yield text


def _lines(item: SchemaItem, name: str, depth: int = 0) -> list[str]:
    """Steps may be one text, a list of texts or of items, or sections of those."""
    lines: list[str] = []
    for value in item.values(name):
        if isinstance(value, str):
            lines += map(one_line, without_tags(value).splitlines())
        elif "itemlistelement" in value and depth < _MAX_SECTION_DEPTH:
            lines += _lines(value, "itemlistelement", depth + 1)
        else:
            lines.append(value.text("text", "name", "description"))
    return list(filter(None, lines))


def _comma_separated(texts: list[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, map(str.strip, ",".join(texts).split(",")))))


def _minutes(duration: str) -> str:
    """Of an ISO 8601 duration, such as PT1H30M."""
    if not (found := _DURATION.fullmatch(duration.upper())) or not found.lastindex:
        return ""
    days, hours, minutes = map(int, found.groups("0"))
    return str((days * 24 + hours) * 60 + minutes)
