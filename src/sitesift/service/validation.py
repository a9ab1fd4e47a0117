"""Refuse bad options when they are given, rather than at some later check."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from http import HTTPStatus
from urllib.parse import unquote, urlsplit

from sitesift.check.fields import field_names, follows_records
from sitesift.document import check_scope
from sitesift.document.limits import check_size
from sitesift.errors import InputError, PageError
from sitesift.extract.extractor import check_field_name
from sitesift.fetch.options import check_fetch_options
from sitesift.model.addresses import AddressPolicy
from sitesift.model.changes import Kind
from sitesift.model.options import Defaults, Delivery, Ignores, Scope, WatchOptions
from sitesift.model.pages import SuppliedPage
from sitesift.model.urls import server_of, web_url, without_credentials
from sitesift.model.visual import parse_share
from sitesift.noise.filtering import MAX_FETCHES
from sitesift.notify.targets import check_target
from sitesift.notify.templates import check_template
from sitesift.rules.parser import rule_of
from sitesift.rules.quiet import check_delivery_times
from sitesift.rules.schedule import check_schedule

MAX_NAME_LENGTH = 200
MAX_ABOUT_LENGTH = 500
MAX_SITE_PAGES = 100_000


def tidied(options: WatchOptions) -> WatchOptions:
    """The options in one canonical spelling, so that duplicate watches are recognised."""
    kinds = {kind.casefold().replace("our", "or") for kind in _split(options.kinds)}
    if unknown := sorted(kinds - set(Kind)):
        raise InputError(f"{unknown[0]!r} is no kind of change: choose from {', '.join(Kind)}")
    return replace(
        options,
        name=" ".join((options.name or "").split()) or None,
        tags=tuple(_split(options.tags)),
        every=options.every.strip(),
        kinds=tuple(kind.value for kind in Kind if kind in kinds) or WatchOptions.kinds,
        items=options.items or bool(options.list),
        when=(options.when or "").strip() or None,
        about=" ".join((options.about or "").split()) or None,
        visual=f"{parse_share(options.visual) * 100:g}%" if options.visual else None,
        notify=tuple(dict.fromkeys(target.strip() for target in options.notify)),
    )


def split_credentials(typed: str, options: WatchOptions) -> tuple[str, WatchOptions]:
    """Move a URL's user and password into the options, where they are kept out of sight."""
    parts = urlsplit(url := web_url(typed))
    if (parts.username or parts.password) and options.auth is None:
        options = replace(options, auth=unquote(f"{parts.username or ''}:{parts.password or ''}"))
    return url.replace(parts.netloc, parts.netloc.rpartition("@")[2], 1), options


def check_options(options: WatchOptions) -> None:
    """Raise for any bad option. Targets are checked separately, since what is allowed depends on who asks."""
    check_scope(options)
    check_fetch_options(options)
    check_schedule(options.every, options.timezone)
    _check_delivery(options)
    if any(len(name) > MAX_NAME_LENGTH for name in (options.name or "", *options.tags)):
        raise InputError(f"a name or a tag is too long: the limit is {MAX_NAME_LENGTH} characters")
    if not (0 < options.max_pages <= MAX_SITE_PAGES and options.max_depth >= 0):
        raise InputError(f"a site may have 1 to {MAX_SITE_PAGES:,} pages, and a depth of 0 or more")
    if options.site and (options.follows_fields or options.against_pinned):
        raise InputError(
            "--site compares whole pages with their last versions: watch fields or a pin on one page"
        )
    if options.read_as and not options.follows_text:
        raise InputError(
            "--read-as is for a watch of text: fields and items are read in the page's own format"
        )
    names = field_names(options)  # This also refuses a damaged wrapper.
    _check_list(options)
    _check_catalogue(options)
    _check_visual(options)
    rule = rule_of(options.when)
    if rule and (options.wrapper or not options.follows_items):  # Else only the page can tell its columns.
        rule.check_fields(names)


def check_supplied(supplied: SuppliedPage, options: WatchOptions) -> None:
    if options.crawls:
        raise InputError("a watch of a site or a catalogue fetches its own pages: add a watch for each page")
    if len(supplied.refetches) >= MAX_FETCHES:
        raise InputError(f"there are too many refetches: the limit is {MAX_FETCHES - 1}")
    if not (isinstance(supplied.status, int) and 100 <= supplied.status < 600):
        raise InputError(f"{supplied.status!r} is no HTTP status: give one such as 200")
    if supplied.status == HTTPStatus.NOT_MODIFIED and not supplied.page.body:
        raise InputError("a 304 has no page to check: pass it over, or hand in the copy that you kept")
    content_type = supplied.page.content_type
    if not (
        isinstance(content_type, str) and content_type.isprintable() and len(content_type) <= MAX_NAME_LENGTH
    ):
        raise InputError("the content type should be a short text, such as 'text/html; charset=utf-8'")
    try:
        for page in (supplied.page, *supplied.refetches):
            check_size(page)
    except PageError as error:
        raise InputError(str(error)) from None


def check_defaults(defaults: Defaults) -> None:
    check_scope(Scope(**vars(Ignores.part_of(defaults))))
    _check_delivery(defaults)


def check_targets(targets: Iterable[str], policy: AddressPolicy | None) -> None:
    for target in targets:
        check_target(target, policy)


def check_field_names(names: Sequence[str]) -> None:
    """Those of one table's columns."""
    for number, name in enumerate(names):
        if not 0 < len(name) <= MAX_NAME_LENGTH:
            raise InputError(
                f"a field's name has 1 to {MAX_NAME_LENGTH} characters: give a word such as price"
            )
        check_field_name(name)
        if name.casefold() in map(str.casefold, names[:number]):
            raise InputError(f"two fields are named {name!r}: give each a name of its own")


def check_address(url: str, policy: AddressPolicy) -> None:
    """Refuse a private IP address or localhost. Other host names are checked at each connection."""
    host, port = server_of(url)
    permitted = True
    with suppress(ValueError):
        permitted = policy.permits(host, "127.0.0.1" if host == "localhost" else host, port)
    if not permitted:
        raise InputError(
            f"{without_credentials(url)} is a private address: add it with 'sitesift add', "
            "or list its host in SITESIFT_ALLOW_PRIVATE"
        )


def _check_list(options: WatchOptions) -> None:
    if options.list < 0:
        raise InputError("a page's lists are numbered from 1: 'sitesift read URL --lists' shows them")
    if not options.items:
        return
    if options.site or options.against_pinned:
        raise InputError("--items remembers the list of one page: leave out --site and --against-pinned")
    if options.price or options.fields or (options.wrapper and not follows_records(options)):
        raise InputError("--items finds each item's price and stock itself: follow fields in another watch")
    if options.list and options.wrapper:
        raise InputError("a wrapper says which list to follow: leave out --list")


def _check_catalogue(options: WatchOptions) -> None:
    if not 0 < options.max_index_pages <= MAX_SITE_PAGES:
        raise InputError(f"a catalogue may have 1 to {MAX_SITE_PAGES:,} index pages")
    if options.like and not options.gather:
        raise InputError("--like says which links of a catalogue to follow: add --gather")
    if not options.gather:
        return
    if options.site or options.items or options.against_pinned:
        raise InputError(
            "--gather follows a catalogue's items: leave out --items, --site and --against-pinned"
        )
    if Scope.part_of(options) != Scope():
        raise InputError("--gather reads whole pages: choose its columns with --wrapper or --field instead")
    if options.wrapper and options.fields:
        raise InputError("--gather takes a wrapper or example values, not both")
    if options.price and follows_records(options):
        raise InputError("a wrapper of records fetches no item's page: leave out --price")


def _check_visual(options: WatchOptions) -> None:
    if not options.visual:
        return
    parse_share(options.visual)
    if not options.browser:
        raise InputError("--visual compares screenshots, which only a browser takes: add --browser")
    if options.crawls or options.items or follows_records(options):
        raise InputError("--visual is for one page: follow a site, a list or a catalogue in another watch")
    if options.against_pinned:
        raise InputError("--visual counts from the last alert: leave out --against-pinned")


def _check_delivery(delivery: Delivery) -> None:
    check_delivery_times(delivery)
    if delivery.about and not 0 < len(delivery.about.strip()) <= MAX_ABOUT_LENGTH:
        raise InputError(f"--about takes 1 to {MAX_ABOUT_LENGTH} characters: name the topic in a few words")
    if delivery.template:
        check_template(delivery.template)


def _split(lists: Iterable[str]) -> Iterable[str]:
    return dict.fromkeys(filter(None, (" ".join(item.split()) for text in lists for item in text.split(","))))
