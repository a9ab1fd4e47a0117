"""The rules for edits made through the web.

The owner, at the command line or in Python, may give a watch secrets and private addresses. An edit from the
web must not send those secrets elsewhere, or make new requests to those addresses.
"""

from collections.abc import Mapping, Sequence
from typing import Any
from urllib.parse import urlsplit

from sitesift.connections import reason_to_refuse
from sitesift.errors import InputError
from sitesift.fetch.options import destinations_of, proxy_url
from sitesift.fetch.registry import FETCHERS
from sitesift.model.addresses import AddressPolicy
from sitesift.model.options import FetchOptions
from sitesift.model.url_secrets import HIDDEN, has_placeholder, with_secrets_of
from sitesift.model.urls import server_of, web_url
from sitesift.model.watches import Watch
from sitesift.service.redaction import describe_options, restore_secrets
from sitesift.service.validation import split_credentials

SENT_TO_THE_SITE = ("auth", "body", "cookies", "headers", "steps", "fetcher_options")
# Changing these can make a request write something, or reach another site on the same host.
_REQUEST_OPTIONS = ("method", "body", "headers", "steps", "fetcher", "fetcher_options")
_ADVICE = "use 'sitesift edit', or list its host in SITESIFT_ALLOW_PRIVATE"


def same_server(typed: str, url: str) -> bool:
    try:
        return urlsplit(web_url(typed))[:2] == urlsplit(url)[:2]
    except InputError:
        return False


def goes_elsewhere(steps: Sequence[str], watch: Watch) -> bool:
    """Whether these are new steps that go to another server, where they might type the watch's secrets."""
    stays = all(same_server(url, watch.url) for url in destinations_of(steps, watch.url))
    return not (stays or tuple(steps) == watch.options.steps)


def restore_url(before: str, typed: str) -> str:
    """`typed`, with the secrets of the URL `before` in the place of their placeholders."""
    url = with_secrets_of(typed, before) if same_server(typed, before) else typed
    if url != before and has_placeholder(url):
        raise InputError(
            f"{HIDDEN} in this address stands for no secret that its server has had: type it in full"
        )
    return url


def checked_edit(
    watch: Watch, url: str | None, changes: Mapping[str, Any], policy: AddressPolicy
) -> dict[str, Any]:
    """`changes` with their secrets restored. Raises if the edit would misuse a secret or a trusted host."""
    before = watch.options
    restored = restore_secrets(before, changes)
    url, after = split_credentials(url or watch.url, before)[0], before.changed(restored)
    check_private_access(watch, url, after, policy)
    check_fetcher_request(watch, url, after, policy)
    if not (
        same_server(url, watch.url) and after.proxy in (None, before.proxy) and _same_fetcher(before, after)
    ):
        # Pointing a watch at a server of one's own would be a way to read its secrets.
        typed = before.changed({**describe_options(before), **changes})
        if kept := [name for name in SENT_TO_THE_SITE if getattr(typed, name) != getattr(after, name)]:
            raise InputError(f"the watch's hidden {kept[0]} would go to another server: retype or clear it")
    if goes_elsewhere(after.steps, watch) and list(after.steps) != list(changes["steps"]):
        raise InputError("the watch's hidden steps might go to another server: retype them")
    return restored


def check_fetcher_access(
    options: FetchOptions, policy: AddressPolicy | None, before: FetchOptions | None = None
) -> None:
    """Refuse a plug-in that is for the owner alone, unless it stays as the owner set it."""
    if policy and options.fetcher and not (before and _same_fetcher(before, options)):
        FETCHERS.plugin(options.fetcher).check_web_safe()


def check_fetcher_request(
    watch: Watch, url: str, options: FetchOptions, policy: AddressPolicy | None
) -> None:
    """Refuse an edit that would have such a plug-in make a request other than the owner's."""
    if url != watch.url or FetchOptions.part_of(options) != FetchOptions.part_of(watch.options):
        check_fetcher_access(options, policy)


def check_private_access(watch: Watch, url: str, options: FetchOptions, policy: AddressPolicy | None) -> None:
    """Refuse an edit that would send a new request to a private host that only the owner may name."""
    if not (policy and watch.trusted):
        return
    before = watch.options
    if (
        options.proxy
        and options.proxy != before.proxy
        and _is_private(proxy_url(options.proxy, options), policy)
    ):
        raise InputError(f"the proxy is a private address: {_ADVICE}")
    if url != watch.url:
        if options.proxy in watch.trusted and _is_private(url, policy):
            raise InputError(f"the new address is private: {_ADVICE}")
        return
    given = (name for name in _REQUEST_OPTIONS if getattr(options, name))
    changed = [name for name in given if getattr(options, name) != getattr(before, name)]
    if changed and url in watch.trusted and _is_private(url, policy):
        raise InputError(f"this address is private, so its {changed[0]} cannot be changed here: {_ADVICE}")


def check_may_supply(watch: Watch, policy: AddressPolicy | None) -> None:
    """Showing a stored page fetches its images, so whoever hands one in can make requests as its watch."""
    check_fetcher_access(watch.options, policy)
    if policy and watch.url in watch.trusted and _is_private(watch.url, policy):
        raise InputError(
            "this address is private, so it takes no pages here: list its host in SITESIFT_ALLOW_PRIVATE"
        )


def _same_fetcher(before: FetchOptions, after: FetchOptions) -> bool:
    """A plug-in sees all that a proxy would, and any of its options may say where that goes."""
    is_same = after.fetcher == before.fetcher and after.fetcher_options == before.fetcher_options
    return is_same or not after.fetcher


def _is_private(url: str, policy: AddressPolicy) -> bool:
    return reason_to_refuse(policy, *server_of(url)) is not None
