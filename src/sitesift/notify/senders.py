"""What every kind of target can do, whether it is a webhook, one of Apprise's services or a plug-in."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from sitesift.model.history import EventType
from sitesift.model.notices import Notice
from sitesift.notify.messages import Message


@dataclass(frozen=True, slots=True, kw_only=True)
class Envelope:
    """One message, with all that a target may need to send it."""

    message: Message
    event_type: EventType
    notices: Sequence[Notice]  # What it was written from.
    recipient: str  # One of the sender's `recipients`. Empty for all.
    files: Mapping[str, str]  # Pages of HTML to attach, by name.
    app_url: str
    seconds: float  # The time limit.


class Sender(Protocol):
    """Is made from a target's URL."""

    @property
    def title(self) -> str:
        """What kind of target it is, in a few words that hold no secret."""

    @property
    def recipients(self) -> list[str]:
        """Empty if they cannot be told apart."""

    @property
    def is_mail(self) -> bool: ...

    def send(self, envelope: Envelope) -> None:
        """DeliveryError if it did not arrive."""
