import re
import subprocess
import sys
import tomllib
from collections import defaultdict
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scripts.generate_lexicon import generate
from sitesift import lexicon
from sitesift.lexicon.folding import fold, original_offsets

FOLDER = Path(lexicon.__file__).parent
LANGUAGES = sorted(file.stem for file in FOLDER.glob("languages/*.toml"))


def listed(table, prefix=""):
    for key, value in table.items():
        yield from [(prefix + key, value)] if isinstance(value, str) else listed(value, f"{prefix}{key}.")


def hand_kept(language):
    return dict(listed(tomllib.loads((FOLDER / "languages" / f"{language}.toml").read_text("utf-8"))))


def test_at_least_thirty_languages_have_both_files():
    assert len(LANGUAGES) >= 30
    assert sorted(file.stem for file in FOLDER.glob("cldr/*.json")) == LANGUAGES


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_generated_words_are_up_to_date(language):
    assert (FOLDER / "cldr" / f"{language}.json").read_text("utf-8") == generate(language)


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_hand_kept_word_is_loaded_under_a_topic_that_is_explained(language):
    explained = re.findall(r"`([\w.*]+)`", (FOLDER / "languages" / "README.md").read_text("utf-8"))
    for topic, entries in hand_kept(language).items():
        assert {topic, topic.rpartition(".")[0] + ".*", "." + topic.rpartition(".")[2]} & set(explained)
        for entry in entries.split(","):
            assert entry.strip()
            assert {entry.strip(), fold(entry).strip()} & set(lexicon.words(topic))


@pytest.mark.parametrize("group", ["month", "weekday", "day", "unit", "amount", "phrase", "particle"])
def test_no_word_of_time_has_two_meanings(group):
    meanings = defaultdict(list)
    for meaning in set(lexicon.meanings(f"time.{group}").values()):
        for word in lexicon.words(f"time.{group}.{meaning}"):
            meanings[word].append(meaning)
    assert {word: each for word, each in meanings.items() if len(each) > 1} == {}


def test_a_word_boundary_is_asked_only_of_scripts_with_spaces():
    accept = lexicon.pattern(r"\b<page.accept>")
    assert accept.search("alle akzeptieren")
    assert accept.search("我同意")
    assert not accept.search("book")


def test_comparing_two_files_with_the_same_text_reads_no_words(tmp_path):
    (tmp_path / "old.html").write_text("<p>$5, 2 hours ago")
    (tmp_path / "new.html").write_text("<p class=new>$5, 2 hours ago")
    script = (
        "import pathlib, sitesift, sitesift.lexicon as lexicon;"
        "found = sitesift.diff(pathlib.Path('old.html'), pathlib.Path('new.html'));"
        "print(len(found.changes), lexicon._sections.cache_info().misses)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path).split() == [b"1", b"0"]


def test_folding_gives_ascii_digits_and_drops_optional_marks():
    assert fold("İKİ ٣۴५๖\u200f يومًا") == "iki 3456 یوما"


@settings(derandomize=True)
@given(st.text("aİ٣أ\u200f\u064e "))
def test_each_folded_character_is_traced_to_its_original(text):
    *offsets, end = original_offsets(text)
    assert ("".join(fold(text[offset]) for offset in offsets), end) == (fold(text), len(text))
