"""Follow supposed clocks from check to check: which have proved themselves, and which have stopped."""

from collections.abc import Iterable, Sequence

from sitesift.document import Block
from sitesift.model.changes import Change, Kind, Op
from sitesift.model.clocks import SupposedClock
from sitesift.noise.clocks.ticks import Certainty, Tick

MAX_CLOCKS = 50


class ClockTracker:
    """What a page's earlier checks say about the ticks of this one."""

    def __init__(self, known: Iterable[SupposedClock]) -> None:
        self._known = {(clock.before, clock.after): clock for clock in known}

    def believes(self, tick: Tick) -> bool:
        """Whether to keep quiet about the tick."""
        if tick.certainty is not Certainty.DOUBTFUL:
            return True
        clock = self._known.get((tick.before, tick.after))
        return clock is not None and clock.is_proven

    def follow(
        self, ticks: Iterable[Tick], blocks: Sequence[Block], now: int, *, page_was_edited: bool
    ) -> tuple[tuple[SupposedClock, ...], list[SupposedClock]]:
        """The clocks to remember, and those that stopped on a value that the user was not told."""
        untouched, running, stopped = dict(self._known), {}, []
        for tick in ticks:
            former = untouched.pop(place := (tick.before, tick.after), None)
            is_accounted_for = page_was_edited and tick.certainty is Certainty.REVISION
            if not (tick.certainty is Certainty.SURE or is_accounted_for or place in running):
                running[place] = self._after(tick, former, now)
        for place, clock in untouched.items():
            if index_of(clock, blocks) is None:
                continue
            if now < clock.due:
                running[place] = clock
            elif clock.told != clock.shown:
                stopped.append(clock)
        return tuple(running.values())[:MAX_CLOCKS], stopped

    def _after(self, tick: Tick, former: SupposedClock | None, now: int) -> SupposedClock:
        if former and former.shown == tick.new:  # It differs from the baseline, but has not moved again.
            return former
        told = tick.new if not self.believes(tick) else former.told if former else tick.old
        steps, due = former.steps + 1 if former else 1, now + tick.lasts
        return SupposedClock(
            before=tick.before, after=tick.after, shown=tick.new, told=told, steps=steps, due=due
        )


def index_of(clock: SupposedClock, blocks: Sequence[Block]) -> int | None:
    """The block that still shows the clock as it was last seen."""
    wording = clock.before + clock.shown + clock.after
    shows = wording.__eq__ if wording == clock.shown else lambda text: wording in text
    return next((index for index, block in enumerate(blocks) if shows(block.text)), None)


def withheld_by(clock: SupposedClock, blocks: Sequence[Block]) -> Change | None:
    """The change that a stopped clock hid, if it is in these blocks."""
    if (index := index_of(clock, blocks)) is None:
        return None
    block = blocks[index]
    shown, told = (clock.before + value + clock.after for value in (clock.shown, clock.told))
    old = block.text.replace(shown, told, 1)
    return Change(Op.CHANGED, Kind.CONTENT, old, block.text, None, block.heading, block.item)
