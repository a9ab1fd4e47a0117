"""Follow supposed clocks from check to check: which have proved themselves, and which have stopped."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from sitesift.document import Block
from sitesift.model.changes import Change, Kind, Op
from sitesift.model.clocks import STEPS_TO_PROVE, SupposedClock
from sitesift.noise.clocks.ticks import Certainty, Tick, without_figures

MAX_CLOCKS = 200
# The entries of a list differ, but the words next to each one's countdown are the same.
_WORDS_BEFORE, _WORDS_AFTER = 2, 1


class ClockTracker:
    """What a page's earlier checks say about the ticks of this one."""

    def __init__(self, known: Iterable[SupposedClock]) -> None:
        self._known = tuple(known)
        self._proven = {_wording(clock) for clock in self._known if clock.is_proven}

    def believes(self, tick: Tick) -> bool:
        """Whether to keep quiet about the tick."""
        return tick.certainty is not Certainty.DOUBTFUL or _wording(tick) in self._proven

    def follow(
        self, ticks: Iterable[Tick], blocks: Sequence[Block], now: int, *, page_was_edited: bool
    ) -> tuple[tuple[SupposedClock, ...], list[SupposedClock]]:
        """The clocks to remember, and those that stopped on a value that the user was not told."""
        waiting: defaultdict[tuple[str, str], list[SupposedClock]] = defaultdict(list)
        for clock in self._known:
            waiting[clock.before, clock.after].append(clock)
        running = []
        for tick in ticks:
            alike = waiting[tick.before, tick.after]
            if former := next((clock for clock in alike if tick.old in (clock.stored, clock.shown)), None):
                alike.remove(former)
            is_accounted_for = page_was_edited and tick.certainty is Certainty.REVISION
            if not (tick.certainty is Certainty.SURE or is_accounted_for):
                running.append(self._after(tick, former, now))
        still = [clock for alike in waiting.values() for clock in alike if _find(clock, blocks)]
        stopped = [clock for clock in still if clock.due <= now and clock.told != clock.shown]
        return (*(clock for clock in still if now < clock.due), *running)[:MAX_CLOCKS], stopped

    def _after(self, tick: Tick, former: SupposedClock | None, now: int) -> SupposedClock:
        if former and former.shown == tick.new:  # It differs from the baseline, but has not moved again.
            return former
        steps = former.steps + 1 if former else 1
        return SupposedClock(
            before=tick.before,
            after=tick.after,
            shown=tick.new,
            stored=tick.old,
            told=tick.new if not self.believes(tick) else former.told if former else tick.old,
            steps=max(steps, STEPS_TO_PROVE) if _wording(tick) in self._proven else steps,
            due=now + tick.lasts,
        )


def withheld_by(clock: SupposedClock, blocks: Sequence[Block]) -> Change | None:
    """The change that a stopped clock hid, if it is in these blocks."""
    if not (found := _find(clock, blocks)):
        return None
    block, at = found
    old = block.text[:at] + clock.told + block.text[at + len(clock.shown) :]
    return Change(Op.CHANGED, Kind.CONTENT, old, block.text, None, block.heading, block.item)


def _find(clock: SupposedClock, blocks: Sequence[Block]) -> tuple[Block, int] | None:
    """The block that still shows the clock as it was last seen, and where."""
    is_bare = not (clock.before or clock.after)
    for block in (block for block in blocks if clock.shown in block.text):
        text, at = block.text, -1
        while (at := text.find(clock.shown, at + 1)) >= 0:
            before, after = without_figures(text[:at]), without_figures(text[at + len(clock.shown) :])
            is_in_place = before.endswith(clock.before) and after.startswith(clock.after)
            if text == clock.shown if is_bare else is_in_place:
                return block, at
    return None


def _wording(clock: SupposedClock | Tick) -> tuple[str, ...]:
    return (*clock.before.split()[-_WORDS_BEFORE:], "", *clock.after.split()[:_WORDS_AFTER])
