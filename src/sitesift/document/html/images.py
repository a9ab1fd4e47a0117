"""Say which picture an element shows, whatever the size in which it comes."""

import re
from collections.abc import Mapping

from sitesift.document.text import normalise
from sitesift.document.urls import file_address

# Where lazy-loading scripts keep the real address, while `src` holds a placeholder.
_SOURCES = ("data-src", "data-lazy-src", "data-original", "data-lazy", "src")
_SOURCE_IN_SET = re.compile(r"[\s,]*(\S*[^\s,])(?:,+\s|\s+([^,]*)|,*$)")
_SPECKS = frozenset(("0", "1", "0px", "1px"))
_SPECK_BY_STYLE = re.compile(r"(?<![\w-])(?:width|height): *1px")
_FILE_TYPE = re.compile(r"(?:\.(?:png|jpe?g|gif|webp|avif))+\)$", re.IGNORECASE)
_SIZE_AND_TYPE = re.compile(r"(?:[-_@](?:\d+x\d*|\d+w|small|medium|large|thumb))*(?:\.\w+)*$")


def describe_image(attributes: Mapping[str, str]) -> str:
    """Such as `[image] Weekly menu (/menu.jpg)`."""
    address = image_source(attributes)
    if sized := sources_in(image_source_set(attributes)):
        candidate = sized[0][0]
        if not address or address.startswith("data:") or not is_variant(candidate, address):
            address = candidate  # A browser prefers it.
    return normalise(f"[image] {attributes.get('alt', '')} {address and f'({file_address(address)})'}")


def is_beacon(attributes: Mapping[str, str]) -> bool:
    """An image of one pixel is there to count the visit."""
    sizes = (attributes.get("width"), attributes.get("height"))
    return not _SPECKS.isdisjoint(sizes) or bool(_SPECK_BY_STYLE.search(attributes.get("style", "")))


def image_source(attributes: Mapping[str, str]) -> str:
    addresses = [attributes[key].strip() for key in _SOURCES if attributes.get(key)]
    return min(addresses, key=lambda address: address.startswith("data:"), default="")


def image_source_set(attributes: Mapping[str, str]) -> str:
    return attributes.get("data-srcset") or attributes.get("srcset", "")


def sources_in(source_set: str) -> list[tuple[str, str]]:
    """The addresses in a `srcset`, each with its size."""
    return [(address, size.strip()) for address, size in _SOURCE_IN_SET.findall(source_set)]


def is_variant(address: str, original: str) -> bool:
    """Another size or format of a picture keeps its name. Both may be descriptions, too."""
    name = original.rstrip(")").partition("?")[0].rpartition("/")[2].rpartition("(")[2][-100:]
    return address.startswith("data:") or _SIZE_AND_TYPE.sub("", name) in address


def is_reencoded(old: str, new: str) -> bool:
    """Whether two descriptions are of one picture, which an optimiser turned into WebP or AVIF, or back."""
    is_optimised = old.startswith("[image]") and any(
        each.endswith((".webp)", ".avif)")) for each in (old, new)
    )
    return is_optimised and _FILE_TYPE.sub("", old) == _FILE_TYPE.sub("", new)
