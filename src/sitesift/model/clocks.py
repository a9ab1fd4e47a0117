"""What a watch remembers of the times on its page that seem to follow the clock."""

from dataclasses import dataclass

# A date or a period in a statement is reported this many times before it is believed to be a clock.
STEPS_TO_PROVE = 2


@dataclass(frozen=True, slots=True, kw_only=True)
class SupposedClock:
    """A time that moved as a clock would, though a person may have edited it. Known by the text around it."""

    before: str  # With "#" for each figure, which may be noise.
    after: str
    shown: str  # As the page last spelled it.
    stored: str  # As the baseline spelled it then.
    told: str  # As the user knows it.
    steps: int  # How often running it has kept time.
    due: int  # By when a clock would move again, in the server's Unix time.

    @property
    def is_proven(self) -> bool:
        return self.steps >= STEPS_TO_PROVE

    @property
    def is_quiet(self) -> bool:
        return self.is_proven or self.shown != self.told

    @property
    def place(self) -> str:
        return f"{self.before}[…]{self.after}"

    @property
    def reason(self) -> str:
        return f"follows the clock, and now says {self.shown!r}. You will be told if it stops"
