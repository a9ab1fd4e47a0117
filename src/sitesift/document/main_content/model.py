"""How likely each block is to be main content. `training/fit_content.py` writes the model's file."""

import json
from functools import cache
from pathlib import Path
from typing import NamedTuple

from sitesift.document.main_content.features import features
from sitesift.document.main_content.layout import Layout
from sitesift.document.main_content.trees import Trees
from sitesift.document.main_content.words import WordModel, chances_of

MODEL_FILE = Path(__file__).with_name("model.json")


class Model(NamedTuple):
    words: WordModel
    trees: Trees

    def chances(self, layout: Layout) -> list[float]:
        columns = features(layout, self.words.scores(layout))
        return chances_of(self.trees.log_odds(columns, len(layout.texts)))


@cache
def shipped_model() -> Model:
    stored = json.loads(MODEL_FILE.read_bytes())
    return Model(WordModel(stored["words"]), Trees(**stored["trees"]))
