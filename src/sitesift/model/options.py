"""What a user can ask of a watch.

One flat set of names serves the command line, Python, the API, exports and the database. Each layer
takes only the base class that concerns it.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any, Self

from sitesift.errors import InputError

_PLAIN_FETCHER = "plain"
_FETCHER_SWITCHES = ("browser", "impersonate")


@dataclass(frozen=True, kw_only=True)
class Options:
    """Converts to and from JSON, in which an option that has its default is left out."""

    def to_json(self) -> dict[str, Any]:
        defaults = vars(type(self)())
        return {
            name: list(value) if isinstance(value, tuple) else value
            for name, value in vars(self).items()
            if value != defaults[name]
        }

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        """Build from loose values: None means the default, and one string stands for a list of one."""
        types = {option.name: option.type for option in fields(cls)}
        if unknown := sorted(map(str, data.keys() - types.keys())):
            raise InputError(f"unknown option {unknown[0]!r}: choose from {', '.join(types)}")
        given = {name: value for name, value in data.items() if value is not None}
        return cls(**{name: _conform(name, value, types[name]) for name, value in given.items()})

    def changed(self, changes: Mapping[str, Any]) -> Self:
        return self.from_json(self.to_json() | dict(changes))

    @classmethod
    def part_of(cls, options: "Options") -> Self:
        return cls(**{option.name: getattr(options, option.name) for option in fields(cls)})


@dataclass(frozen=True, kw_only=True)
class Ignores(Options):
    ignore: tuple[str, ...] = ()  # Selectors of parts to leave out.
    ignore_text: tuple[str, ...] = ()  # A block that holds one, in any letter case, is left out.
    ignore_regex: tuple[str, ...] = ()  # What one matches is cut out of its block.


@dataclass(frozen=True, kw_only=True)
class Scope(Ignores):
    """Which part of a page counts."""

    select: tuple[str, ...] = ()
    # Parts that were pointed at, to watch and to leave out. Each is an anchor: see `document/anchors`.
    regions: tuple[str, ...] = field(default=(), repr=False)
    ignore_regions: tuple[str, ...] = field(default=(), repr=False)
    main_content: bool = False
    # Applied in order: keep:REGEX, drop:REGEX, extract:REGEX, replace:REGEX=>TEXT, sort, dedupe.
    filters: tuple[str, ...] = ()
    read_as: str | None = field(default=None, repr=False)  # A format, as NAME or NAME:KEY=VALUE,...

    @property
    def selects(self) -> bool:
        """Whether only some parts of the page count."""
        return bool(self.select or self.regions)

    @property
    def names_parts(self) -> bool:
        """Whether any part of the page is selected or left out."""
        return bool(self.selects or self.ignore or self.ignore_regions)


@dataclass(frozen=True, kw_only=True)
class FetchOptions(Options):
    """How to ask for a page. Files are given by their text, so that any machine can run the check."""

    method: str | None = None  # GET, or POST when there is a body.
    headers: dict[str, str] = field(default_factory=dict, repr=False)
    body: str | None = field(default=None, repr=False)
    auth: str | None = field(default=None, repr=False)  # USER:PASSWORD
    proxy: str | None = field(default=None, repr=False)
    cookies: str | None = field(default=None, repr=False)  # The cookies.txt format.
    ca: str | None = field(default=None, repr=False)  # PEM certificates to trust.
    insecure: bool = False  # Accept a certificate that cannot be verified.
    encoding: str | None = None
    impersonate: bool = False
    browser: bool = False
    steps: tuple[str, ...] = field(default=(), repr=False)  # Such as "click #more".
    fetcher: str | None = None  # A plug-in's name. A built-in one's is taken for its switch above.
    fetcher_options: dict[str, str] = field(default_factory=dict, repr=False)  # That plug-in's own.

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        if isinstance(typed := data.get("fetcher"), str):
            name = typed.strip().lower()
            switches = {switch: switch == name for switch in _FETCHER_SWITCHES}
            is_built_in = name == _PLAIN_FETCHER or name in switches
            data = {**data, **switches, "fetcher": None} if is_built_in else {**data, "fetcher": name or None}
        return super().from_json(data)

    @property
    def fetcher_name(self) -> str:
        switched_on = (switch for switch in _FETCHER_SWITCHES if getattr(self, switch))
        return self.fetcher or next(switched_on, _PLAIN_FETCHER)


@dataclass(frozen=True, kw_only=True)
class Delivery(Options):
    """Where, when and in what words to tell of a change."""

    notify: tuple[str, ...] = field(default=(), repr=False)  # Apprise URLs; http(s) is a JSON webhook.
    template: str | None = None
    digest: str | None = None  # An interval: send one message for all that it brought.
    quiet_hours: str | None = None  # Such as 22:00-07:00.
    timezone: str | None = None  # For quiet hours, digests and cron. UTC if unset.
    muted: bool = False
    attach_redline: bool = False  # To mail.
    about: str | None = None  # A language model sets aside the changes that are about something else.
    summarize: bool = False  # An alert opens with a language model's sentence.

    @property
    def uses_llm(self) -> bool:
        return bool(self.about or self.summarize)


@dataclass(frozen=True, kw_only=True)
class Defaults(Ignores, Delivery):
    """What a tag, or everything, can set for its watches."""


@dataclass(frozen=True, kw_only=True)
class WatchOptions(Scope, FetchOptions, Delivery):
    name: str | None = None
    tags: tuple[str, ...] = ()
    every: str = "1h"  # An interval, auto, a cron line, or never.
    kinds: tuple[str, ...] = ("content",)
    when: str | None = None
    visual: str | None = None  # Such as "2%": alert also when that much of the screenshot has changed.
    against_pinned: bool = False
    any_page: bool = False  # Compare even what looks like an error page or a wall.
    fields: dict[str, str] = field(default_factory=dict)  # Example values, from which `wrapper` is learned.
    wrapper: str | None = field(default=None, repr=False)  # A wrapper file's text.
    price: bool = False
    items: bool = False
    list: int = 0  # Which one has the items, as `read --lists` numbers them. 0 is the main one.
    gather: bool = False
    like: str | None = None  # One item's link, where a catalogue's are not those of its main list.
    site: bool = False
    max_depth: int = 5
    max_pages: int = 2000  # Of a site, or of a catalogue's items.
    max_index_pages: int = 50

    @property
    def is_scheduled(self) -> bool:
        return self.every.lower() != "never"

    @property
    def crawls(self) -> bool:
        """Whether a check fetches many pages."""
        return self.site or self.gather

    @property
    def is_plain(self) -> bool:
        """Whether it follows one page, and no fields or records of it."""
        return not (self.site or self.follows_fields)

    @property
    def follows_text(self) -> bool:
        return not (self.follows_fields or self.follows_items)

    @property
    def follows_fields(self) -> bool:
        return bool(self.fields or self.wrapper or self.price)

    @property
    def follows_items(self) -> bool:
        """Whether only a new item, or a new price or stock state of one, alerts."""
        return self.items or self.gather


def _conform(name: str, value: object, expected: object) -> object:
    if expected == tuple[str, ...]:
        items = (value,) if isinstance(value, str) else value
        if isinstance(items, list | tuple) and all(isinstance(item, str) for item in items):
            return tuple(items)
        wanted = "text, or a list of texts"
    elif expected == dict[str, str]:
        if isinstance(value, Mapping) and all(isinstance(part, str) for part in (*value, *value.values())):
            return dict(value)
        wanted = "names, each with a text"
    elif expected in (bool, int):
        if type(value) is expected:
            return value
        wanted = "true or false" if expected is bool else "a whole number"
    elif isinstance(value, str):
        return value
    else:
        wanted = "text"
    raise InputError(f"the option {name!r} takes {wanted}")
