import pytest

from sitesift.document.decoding import decode, decode_file
from sitesift.errors import InputError
from sitesift.model.pages import Page

RUSSIAN = "<p>Расписание и цены городского бассейна на следующую неделю</p>"
JAPANESE = "<p>配水管の更新工事について、申請書の受付は六月十日までとします。</p>"


@pytest.mark.parametrize(
    ("text", "encoding", "content_type"),
    [
        (RUSSIAN, "utf-8", ""),
        (RUSSIAN, "utf-8-sig", "text/html; charset=windows-1251"),
        (RUSSIAN, "utf-8", "text/html; charset=iso-8859-1"),
        (RUSSIAN, "cp1251", ""),
        (RUSSIAN, "koi8-r", 'text/html; Charset="KOI8-R"'),
        ('<meta charset="koi8-r">' + RUSSIAN, "cp1251", "text/html; charset=windows-1251"),
        ('<!-- <meta charset="koi8-r"> -->' + "<meta charset=cp1251>Я", "cp1251", ""),
        ('<?xml version="1.0" encoding="ISO-8859-2"?><a>ż</a>', "iso-8859-2", ""),
        ('<?xml version="1.0" encoding="ISO-8859-15"?><a>5 €</a>', "iso-8859-15", "application/xml"),
        (f"<title>{'Tea ' * 1000}</title><meta charset=iso-8859-15>5 €", "iso-8859-15", ""),
        ("<meta charset=gb2312>瞭望台", "gbk", ""),
        ("“5 €”", "cp1252", "text/plain; charset=latin1"),
        ("café crème", "cp1252", "text/plain; charset=nonsense"),
        (JAPANESE, "shift_jis", ""),
        ("15.30 €", "cp1252", ""),
        ("<meta charset=iso-8859-1>“5 €”", "cp1252", ""),
        ("<p>Größere Änderungen der Öffnungszeiten in Gießen</p>", "cp1252", ""),
        ("<p>北京市住房和城乡建设委员会关于公布第二批名单的通知</p>", "gbk", ""),
        ('{"a": "é"}', "utf-32", ""),
        ('{"a": "é"}', "utf-16", ""),
        ('{"a": "é"}', "utf-16-le", "application/json; charset=utf-16"),
        ("<meta charset=latin1>é", "utf-8", ""),
        (JAPANESE, "utf-16-be", "text/html; charset=utf-16be"),
    ],
)
def test_text_is_decoded_as_it_was_written(text, encoding, content_type):
    assert decode(Page(text.encode(encoding), content_type=content_type)) == text


@pytest.mark.parametrize(("text", "encoding"), [(RUSSIAN, "utf-8"), (JAPANESE, "shift_jis")])
def test_one_bad_byte_does_not_overrule_a_label(text, encoding):
    body, label = text.encode(encoding) + b"\xe0", f"<meta charset={encoding}>"
    assert decode(Page(body, content_type=f"text/html; charset={encoding}")) == f"{text}\ufffd"
    assert decode(Page(label.encode() + body)) == f"{label}{text}\ufffd"


def test_a_feed_whose_teaser_is_cut_inside_a_character_is_still_utf_8():
    feed = f'<?xml version="1.0" encoding="UTF-8"?>{RUSSIAN}'
    assert decode(Page(feed.encode() + b"\xd0</a>")) == f"{feed}\ufffd</a>"


def test_a_wrong_label_of_utf_8_is_obeyed_as_browsers_do():
    assert decode(Page(b"<meta charset=utf-8>\xa35")).endswith("\ufffd5")


def test_an_empty_page_is_decoded_without_a_warning(caplog):
    assert (decode(Page(b"")), caplog.records) == ("", [])


def test_a_forced_encoding_outranks_the_page():
    assert decode(Page("<meta charset=utf-8>é".encode("cp850"), encoding="cp850")).endswith("é")
    assert decode(Page(JAPANESE.encode("iso-2022-jp"), encoding="iso-2022-jp")) == JAPANESE


@pytest.mark.parametrize("label", ["klingon", "base64"])
def test_an_unknown_forced_encoding_is_named(label):
    with pytest.raises(InputError, match=label):
        decode(Page(b"a", encoding=label))


def test_a_saved_file_may_have_any_line_ends():
    assert decode_file("a\r\nb\rc".encode("utf-16")) == "a\nb\nc"
