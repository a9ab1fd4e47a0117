"""Give each passage of a page its verdict."""

from collections.abc import Container
from typing import Final

from sitesift.document.main_content.body import Body
from sitesift.document.main_content.images import is_main_image
from sitesift.document.main_content.model import shipped_model
from sitesift.document.main_content.rules import Rules
from sitesift.document.main_content.weights import ContentWeights

# A verdict is one character, so that a page's are one string, which is stored with a watch.
FRAME: Final = "."
MAIN: Final = "m"
DOUBTFUL: Final = "d"  # Main content, for want of evidence that it is frame.
HEADING: Final = "h"  # The page's own.


def judge(body: Body, shared: Container[str]) -> str:
    """`shared` are texts that the site's other pages have too, which settles a doubt."""
    verdicts, layout = [FRAME] * len(body.passages), body.layout
    is_main: list[bool] = []
    if layout:
        chances = shipped_model().chances(layout)
        rules = Rules(layout, chances)
        for at, is_kept in enumerate(rules.is_main):
            if at == layout.title:
                verdicts[body.judged[at]] = HEADING
            elif is_kept and (chances[at] > ContentWeights.sure or at in rules.facts):
                verdicts[body.judged[at]] = MAIN
            elif is_kept and layout.texts[at] not in shared:
                verdicts[body.judged[at]] = DOUBTFUL
        is_main = [verdicts[at] != FRAME for at in body.judged]
    for at, passage in enumerate(body.passages):
        is_image = not body.is_text(passage) and passage.start != body.title_tag
        if is_image and (layout is None or is_main_image(passage, layout, is_main)):
            verdicts[at] = DOUBTFUL
    return "".join(verdicts)
