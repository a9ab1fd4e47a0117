"""A page's passages, ready to be judged."""

from sitesift.document.html.blocks import BlockBuilder
from sitesift.document.html.head import Head
from sitesift.document.html.tags import role_of
from sitesift.document.html.tokens import Tokens
from sitesift.document.main_content.aids import aids
from sitesift.document.main_content.layout import Layout
from sitesift.document.main_content.outline import Outline
from sitesift.document.memo import TextCache


class Body:
    """`layout` is of the passages that the model judges: all but the title element and the images."""

    def __init__(self, tokens: Tokens, cache: TextCache) -> None:
        """This empties the texts of the aids in `tokens`, and leaves the rest as it is."""
        roles = list(map(role_of, tokens.tags))
        self.head, self.outline = Head.of(tokens), Outline(tokens, roles)
        self.aids = list(aids(tokens, self.outline))
        for aid in self.aids:
            end = self.outline.ends[aid]
            tokens.texts[aid + 1 : end + 1] = [""] * (end - aid)
        self.builder = BlockBuilder(Tokens(list(tokens.texts), tokens.tags), roles, cache)
        self.passages = self.builder.passages()
        texts = [each for each in self.passages if each[3] and roles[each[0]].name != "title"]
        self.layout = Layout(self.outline, texts, self.head) if texts else None
