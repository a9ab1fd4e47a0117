"""Rate the changes of content between two documents."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from sitesift.diffing.importance.cues import Cue, cues_in
from sitesift.diffing.importance.edits import edits_of, sentences
from sitesift.diffing.importance.frame import FrameJudge
from sitesift.diffing.importance.trivia import TriviaFinder
from sitesift.diffing.importance.weights import EditWeights as Weights
from sitesift.diffing.importance.wording import Scales
from sitesift.diffing.titles import title_over
from sitesift.document import Block, Document
from sitesift.document.segments import LINK_EDGE
from sitesift.model.changes import Change, Gist, Importance, Op

_MAX_ITEMS_UNDER_A_LEAD_IN = 40


class Rater:
    def __init__(self, changes: Sequence[Change], old: Document, new: Document, *, frame: bool) -> None:
        self._old, self._new = old, new
        self._frame = FrameJudge(old, new) if frame else None
        self._trivia, self._scales = TriviaFinder(new), Scales(changes)
        self._retitled = {change.old: change.new for change in changes if change.op is Op.CHANGED}

    def rate(self, change: Change) -> Change:
        in_frame = bool(self._frame and self._frame.is_in_frame(change))
        is_removal = change.place.new_index is None
        document = self._old if is_removal else self._new
        index = change.place.old_index if is_removal else change.place.new_index
        if index is None:  # It was withheld at an earlier check.
            importance, gist = self._weighed(change, "")
            return replace(change, importance=importance, section=change.heading, gist=gist)

        section = change.heading if change.old_heading else title_over(document, index)
        lead_in = "" if change.op is Op.CHANGED else _lead_in(document.blocks, index)
        importance, gist = self._weighed(change, lead_in)
        return replace(
            change,
            importance=Importance.MINOR if in_frame else importance,
            in_frame=in_frame,
            section=self._retitled.get(section, section) if is_removal else section,
            gist=replace(gist, weight=gist.weight * _prominence(document.blocks[index], section)),
        )

    def _weighed(self, change: Change, lead_in: str) -> tuple[Importance, Gist]:
        if change.op is Op.MOVED:
            return Importance.NORMAL, Gist(Weights.move if change.old_heading else 0)
        if trivium := self._trivia.of_block(change):
            return Importance.MINOR, Gist(trivium=trivium)
        cues = cues_in(lead_in)
        inherited = Counter(cue for cue in (Cue.PROHIBITION, Cue.OBLIGATION) if cues[cue])
        rated = []
        for edit in edits_of(change):
            if change.op is Op.CHANGED and (trivium := self._trivia.of_edit(edit)):
                rated.append((Importance.MINOR, Gist(0, edit.spans, trivium)))
            else:
                is_major, weight = self._scales.weigh(edit, inherited)
                gist = Gist(weight, edit.spans, lead_in=lead_in if inherited else "")
                rated.append((Importance.MAJOR if is_major else Importance.NORMAL, gist))
        return max(
            rated, key=lambda each: (each[0].level, each[1].weight), default=(Importance.NORMAL, Gist())
        )


def _lead_in(blocks: Sequence[Block], index: int) -> str:
    """The sentence that opens an item's list, such as "You may not:"."""
    for at in reversed(range(max(index - _MAX_ITEMS_UNDER_A_LEAD_IN, 0), index)):
        if not blocks[at + 1].item:
            break
        if blocks[at].text.endswith((":", "：")):
            return sentences(blocks[at].text)[-1]
    return ""


def _prominence(block: Block, section: str | None) -> float:
    is_link = block.marked.startswith(LINK_EDGE) and block.marked.endswith(LINK_EDGE)
    shares = (Weights.title, block.text == section), (Weights.link, is_link), (Weights.hidden, block.hidden)
    return min((share for share, applies in shares if applies), default=1)
