"""The fetchers by name, and the options that choose one. Each is imported only when it is used."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import TYPE_CHECKING
from urllib.parse import quote, quote_plus

from sitesift.errors import InputError
from sitesift.model.options import FetchOptions
from sitesift.registry import Registry

if TYPE_CHECKING:
    from sitesift.fetch.clients import Client, ClientPool
    from sitesift.plugins import FetcherPlugin
    from sitesift.registry.plugin import Plugin

# These say how to connect, which a plug-in decides for itself. To pass one over in silence would be unsafe.
_NOT_WITH_A_PLUGIN = ("browser", "impersonate", "proxy", "ca", "insecure")
_MIN_SECRET_LENGTH = 4  # Hiding a shorter text would riddle every sentence.


def _plugin_client(plugin: "Plugin", pool: "ClientPool") -> "Client":
    from sitesift.fetch.plugin_transport import PluginTransport

    return pool.client_of(PluginTransport(plugin, pool.router, pool.settings.timeout))


FETCHERS: "Registry[Callable[[ClientPool], Client]]" = Registry(
    "fetcher",
    {
        "plain": lambda pool: pool.client_of(pool.plain),
        "impersonate": lambda pool: pool.client_of(pool.curl),
        "browser": lambda pool: pool.browser,
    },
    group="sitesift.fetchers",
    method="fetch",
    adapt=lambda plugin: partial(_plugin_client, plugin),
)


def check_fetcher(options: FetchOptions) -> None:
    if options.fetcher:
        plugin_fetcher(options)
    elif options.fetcher_options:
        raise InputError("--fetcher-option is for a plug-in: name that with --fetcher")


def plugin_fetcher(options: FetchOptions) -> "FetcherPlugin":
    """An instance of the plug-in that the options name. InputError if they do not suit it."""
    plugin, own = FETCHERS.plugin(options.fetcher_name), options.fetcher_options
    if clashes := [name for name in _NOT_WITH_A_PLUGIN if getattr(options, name)]:
        raise InputError(f"{plugin} makes its own connections: leave out --{clashes[0]}")
    fetcher: FetcherPlugin = plugin.create(options=own, scrub=partial(without_values, own.values()))
    return fetcher


def without_values(secrets: Iterable[str], text: str) -> str:
    """The text with none of these in it, as they are or as a URL would spell them."""
    spellings = {spell(secret) for secret in secrets for spell in (str, quote, quote_plus)}
    for secret in sorted(spellings, key=len, reverse=True):
        if len(secret) >= _MIN_SECRET_LENGTH:
            text = text.replace(secret, "…")
    return text
