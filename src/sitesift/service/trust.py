"""What the owner entrusted to a watch, a secret or a private address, serves only what the owner asked."""

from urllib.parse import urlsplit

from sitesift.errors import InputError
from sitesift.fetch.options import proxy_url
from sitesift.model.addresses import AddressPolicy
from sitesift.model.options import FetchOptions
from sitesift.model.urls import web_url
from sitesift.model.watches import Watch
from sitesift.notify.connections import objection_to

# With these, a look at a page becomes another request: one that writes, or is for another site of that host.
_MAKE_THE_REQUEST = ("method", "body", "headers", "steps")
_ADVICE = "use 'sitesift edit', or list its host in SITESIFT_ALLOW_PRIVATE"


def same_server(typed: str, url: str) -> bool:
    try:
        return urlsplit(web_url(typed))[:2] == urlsplit(url)[:2]
    except InputError:
        return False


def check_no_trust_is_borrowed(
    watch: Watch, url: str, options: FetchOptions, policy: AddressPolicy | None
) -> None:
    """Refuse an edit that needs the owner's trust: a watch may connect to any port of a host that has it."""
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
    changed = [
        name for name in _MAKE_THE_REQUEST if (new := getattr(options, name)) and new != getattr(before, name)
    ]
    if changed and url in watch.trusted and _is_private(url, policy):
        raise InputError(f"this address is private, so its {changed[0]} cannot be changed here: {_ADVICE}")


def _is_private(url: str, policy: AddressPolicy) -> bool:
    parts = urlsplit(url)
    port = parts.port or (443 if parts.scheme == "https" else 80)
    return objection_to(policy, parts.hostname or "", port) is not None
