"""The recipients that one Apprise URL names, such as addresses, topics, chats or phone numbers.

Apprise fails the whole URL if one of them fails, so each gets a message of its own.
"""

from copy import copy
from typing import Any

from apprise import NotifyBase
from apprise.plugins.email import NotifyEmail


def recipients_of(plugin: NotifyBase) -> list[str]:
    """Empty if the service takes several in one request."""
    return sorted(_entries(plugin))


def address_only(plugin: NotifyBase, recipient: str) -> None:
    """Make the plugin send to this one of its recipients. One that it does not have changes nothing."""
    entries = _entries(plugin)
    if recipient in entries:
        chosen_list, chosen = entries[recipient]
        for name in {name for name, _ in entries.values()}:
            setattr(plugin, name, type(getattr(plugin, name))([chosen] if name == chosen_list else []))


def separate_copies(plugin: NotifyBase) -> None:
    """Make a mail's Cc and Bcc recipients of their own. Refusing one would fail a mail that has arrived."""
    if isinstance(plugin, NotifyEmail):
        copies = (plugin.cc | plugin.bcc) - {address for _, address in plugin.targets}
        plugin.targets += [(plugin.names.get(address, False), address) for address in sorted(copies)]
        plugin.cc, plugin.bcc = set(), set()


def _entries(plugin: NotifyBase) -> dict[str, tuple[str, Any]]:
    """By recipient: the name of the plugin's list that holds it, and its entry there."""
    lists = {name: value for name, value in vars(plugin).items() if _is_counted(plugin, name, value)}
    entries = {
        f"{name}:{_as_text(entry)}" if len(lists) > 1 else _as_text(entry): (name, entry)
        for name, value in lists.items()
        for entry in value
    }
    return entries if sum(map(len, lists.values())) == len(plugin) else {}


def _is_counted(plugin: NotifyBase, name: str, value: object) -> bool:
    """Each service has its own names for its lists of recipients, but a plugin's length counts them all."""
    if not isinstance(value, list | set) or not value:
        return False
    longer = copy(plugin)
    setattr(longer, name, [*value, *value])
    return len(longer) == len(plugin) + len(value)


def _as_text(entry: object) -> str:
    """An entry may have parts, such as a name and an address, or a chat and a thread."""
    return ":".join(str(part) for part in entry if part) if isinstance(entry, tuple | list) else str(entry)
