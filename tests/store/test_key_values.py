from concurrent.futures import ThreadPoolExecutor

from sitesift.model.options import Defaults


def test_the_shelf_keeps_any_text_by_section_and_key(store):
    long_key = "k" * 9000
    for section, key, text in [
        ("a", "x", "old"),
        ("a", "x", "\x00\ud800"),
        ("a", "X", ""),
        ("b", long_key, "2"),
    ]:
        store.key_values.put(section, key, text)
    assert store.key_values.items("a") == {"X": "", "x": "\x00\ud800"}
    assert (store.key_values.get("a", "X"), store.key_values.get("b", "x")) == ("", None)
    store.key_values.remove("a", "x")
    assert store.key_values.keys("a") == ["X"]
    store.key_values.remove("a")
    assert (store.key_values.keys("a"), store.key_values.keys("b")) == ([], [long_key])


def test_many_may_put_the_same_key_at_once(store):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda text: store.key_values.put("a", "x", text), "123456789"))
    assert store.key_values.keys("a") == ["x"]


def test_defaults_are_kept_by_tag_until_they_set_nothing(store):
    everywhere = Defaults(notify=("json://localhost",), ignore=(".ad",))
    store.defaults.put("", everywhere, ("json://localhost",))
    store.defaults.put("home", Defaults(muted=True), ())
    assert store.defaults.all() == {
        "": (everywhere, ("json://localhost",)),
        "home": (Defaults(muted=True), ()),
    }
    store.defaults.put("home", Defaults(), ())
    assert list(store.defaults.all()) == [""]
