from hypothesis import given
from hypothesis import strategies as st

from sitesift.document.main_content.trees import SCALE, Feature, Trees

# One tree: size > 10, and above that links > 0.5. A second: size > 100.
TREES = Trees(
    {"size": [10, 100], "links": [0.5]}, [(0, 0, 3 * SCALE), (2, 2, -4 * SCALE), (0, 1, SCALE)], -SCALE
)


@given(st.lists(st.tuples(st.sampled_from([0, 10, 11, 100, 5000]), st.floats(0, 1)), min_size=1))
def test_all_rows_at_once_give_what_each_gives_by_itself(rows):
    sizes, links = zip(*rows, strict=True)
    expected = [-1 + (size > 10) * (3 - 4 * (link > 0.5)) + (size > 100) for size, link in rows]
    assert TREES.log_odds({"size": Feature(sizes), "links": Feature(links)}, len(rows)) == expected


def test_blocks_of_a_group_share_its_value():
    features = {"size": Feature([0, 5000], [1, 0, 1]), "links": Feature([0, 0, 1])}
    assert TREES.log_odds(features, 3) == [3, -1, -1]
