import pytest

from sitesift.errors import InputError
from sitesift.model.urls import web_url, without_credentials


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        (" shop.test/kettle\n", "https://shop.test/kettle"),
        ("\ufeff//shop.test:8443", "https://shop.test:8443"),
        ("<https://shop.test/a>", "https://shop.test/a"),
        (' "shop.test/a" ', "https://shop.test/a"),
        ("localhost:8000/a", "http://localhost:8000/a"),
        ("[::1]:8000", "http://[::1]:8000"),
        ("http://bücher.test/a b", "http://bücher.test/a b"),
    ],
)
def test_a_url_is_taken_as_it_was_meant(typed, meant):
    assert web_url(typed) == meant


@pytest.mark.parametrize(
    "typed",
    [
        "",
        "file:///a",
        "javascript:buy()",
        "http://",
        "http://a b/",
        "<http://shop.test",
        "ftp://ann:secret@shop.test",
        "a" * 8001,
    ],
)
def test_what_is_no_web_url_is_refused_without_its_secret(typed):
    with pytest.raises(InputError) as raised:
        web_url(typed)
    assert "secret" not in str(raised.value)


def test_credentials_are_cut_out_of_text():
    assert without_credentials("see https://ann:p@ss@shop.test/@ann") == "see https://shop.test/@ann"
