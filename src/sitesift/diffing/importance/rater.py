"""Rate the changes of content between two documents."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from heapq import nlargest

from sitesift.diffing.importance.context import BlockContext
from sitesift.diffing.importance.cues import Cue, cues_in, point_of
from sitesift.diffing.importance.edits import Edit, edits_of
from sitesift.diffing.importance.frame import FrameJudge
from sitesift.diffing.importance.trivia import TriviaFinder
from sitesift.diffing.importance.weights import EditWeights as Weights
from sitesift.diffing.importance.wording import Scales
from sitesift.diffing.titles import COLONS
from sitesift.document import Block, Document
from sitesift.document.html.blocks import is_prose
from sitesift.document.segments import LINK_EDGE
from sitesift.model.changes import Change, Gist, Importance, Op

MAX_WEIGHED = 2000  # Changes. Each takes about 0.2 ms.
_BINDING = (Cue.PROHIBITION, Cue.OBLIGATION)


class Rater:
    def __init__(self, changes: Sequence[Change], old: Document, new: Document) -> None:
        self._changes = changes
        self._old, self._new = BlockContext(old), BlockContext(new)
        self._trivia, self._scales = TriviaFinder(old, new), Scales(changes)
        self._binding_cues = cache(_binding_cues)  # A list's items share one lead-in.
        self._retitled = {change.old: change.new for change in changes if change.op is Op.CHANGED}

    def rate_all(self) -> list[Change]:
        """In a page that is rewritten whole, only the longest are weighed. The others stay normal."""
        frame, changes = FrameJudge(self._old.document, self._new.document), self._changes
        lengths = [len(change.new or change.old or "") for change in changes]
        weighed = set(nlargest(MAX_WEIGHED, range(len(changes)), key=lengths.__getitem__))
        return [
            (self._rate if at in weighed else _placed)(change, frame.is_in_frame(change))
            for at, change in enumerate(changes)
        ]

    def _rate(self, change: Change, in_frame: bool) -> Change:
        place = change.place
        context, index = (
            (self._old, place.old_index) if place.new_index is None else (self._new, place.new_index)
        )
        if index is None:  # It was withheld at an earlier check.
            importance, gist = self._weighed(change, "")
            return replace(change, importance=importance, section=change.heading, gist=gist)

        section = change.heading if change.old_heading else context.section(index)
        importance, gist = self._weighed(change, "" if change.op is Op.CHANGED else context.lead_in(index))
        block = context.document.blocks[index]
        weight = gist.weight * _prominence(block, section)
        return replace(
            change,
            importance=_lowered(importance, block) if in_frame else importance,
            in_frame=in_frame,
            section=self._retitled.get(section, section) if context is self._old else section,
            gist=replace(gist, weight=weight, label=context.label(index)),
        )

    def _weighed(self, change: Change, lead_in: str) -> tuple[Importance, Gist]:
        if change.op is Op.MOVED:
            return Importance.NORMAL, Gist(Weights.move if change.old_heading else 0)
        edits = [edit.in_sentence() for edit in edits_of(change)]
        if trivium := self._trivia.of_block(change):
            return Importance.MINOR, Gist(spans=edits[0].spans if edits else (), trivium=trivium)
        rated = (self._weighed_edit(change, edit, lead_in) for edit in edits)
        importance, gist = max(
            rated, key=lambda each: (each[0].level, each[1].weight), default=(Importance.NORMAL, Gist())
        )
        return importance, _with_point(gist) if importance is Importance.MAJOR else gist

    def _weighed_edit(self, change: Change, edit: Edit, lead_in: str) -> tuple[Importance, Gist]:
        if change.op is Op.CHANGED and (trivium := self._trivia.of_edit(edit, is_item=change.item)):
            return Importance.MINOR, Gist(spans=edit.spans, trivium=trivium)
        inherited = self._binding_cues(lead_in if edit.opens_block else "")
        is_major, weight = self._scales.weigh(edit, inherited)
        gist = Gist(weight, edit.spans, is_rewrite=edit.is_rewrite)
        if is_major and Cue.PROHIBITION in inherited and not cues_in(edit.now or edit.was)[Cue.PROHIBITION]:
            gist = replace(gist, lead_in=lead_in)
        return Importance.MAJOR if is_major else Importance.NORMAL, gist


def _binding_cues(lead_in: str) -> Counter[Cue]:
    return Counter(cue for cue in cues_in(lead_in) if cue in _BINDING)


def _with_point(gist: Gist) -> Gist:
    _, was, now, _ = (text for _, text in gist.spans)
    return replace(gist, point=point_of(now or was))


def _lowered(importance: Importance, block: Block) -> Importance:
    """Of a change in the frame. A clause may have been taken for frame, and must still pass a rule."""
    is_clause = importance is Importance.MAJOR and is_prose(block.text)
    return Importance.NORMAL if is_clause else Importance.MINOR


def _placed(change: Change, in_frame: bool) -> Change:
    return replace(change, in_frame=in_frame, section=change.heading)


def _prominence(block: Block, section: str | None) -> float:
    is_title = block.text == section or block.text.endswith(COLONS)
    is_link = block.marked.startswith(LINK_EDGE) and block.marked.endswith(LINK_EDGE)
    shares = (Weights.title, is_title), (Weights.link, is_link), (Weights.hidden, block.hidden)
    return min((share for share, applies in shares if applies), default=1)
