import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sitesift.errors import InputError
from sitesift.importers import export_watches
from sitesift.importers.formats import read_files
from tests.importers.files import URL, backup, cache, distill, workbook

JOBS = f"url: {URL}\nfilter:\n- css: {{selector: p}}\n- re.sub: a\ndata: {{q: 1}}\n".encode()
SAMPLES = [
    JOBS,
    backup({"title": "Tea"}, texts=["A text that is long enough to be packed"]),
    cache([(URL, "up", 0)]),
    distill().encode(),
    workbook(lambda sheet: sheet.write_url("A1", URL, string="Tea")),
    f'name;url\n"Tea";{URL}\n'.encode(),
    f'<opml><body><outline text="Tea" xmlUrl="{URL}"/></body></opml>'.encode(),
    f"sitesift: 1\nwatches:\n- url: {URL}\n  tags: [a]\n".encode(),
]


@settings(max_examples=200)
@given(st.sampled_from(SAMPLES), st.floats(0, 1), st.binary(max_size=3), st.integers(0, 3))
def test_a_damaged_file_is_read_or_refused_in_one_line(sample, where, new, cut):
    at = int(where * len(sample))
    message = "cannot import damaged"
    try:
        read_files({"jobs": JOBS, "damaged": sample[:at] + new + sample[at + cut :]})
    except InputError as error:
        message = str(error)
    assert message.startswith("cannot import damaged")
    assert "\n" not in message


@pytest.mark.parametrize("odd", [None, 1e308, "\ud800", [[]], {"a": {}}, [{"a": 1}]], ids=ascii)
def test_a_value_of_any_type_in_any_setting_costs_at_most_that_setting(db, odd):
    names = (
        "title tags include_filters ignore_text trigger_text extract_text headers body method proxy "
        "browser_steps fetch_backend time_between_check notification_urls restock_settings "
        "conditions date_created"
    )
    db.import_files(backup(dict.fromkeys(names.split(), odd)))
    assert db.watch.url == URL
    assert db.import_files(export_watches(db.service, secrets=True)).counts["unchanged"] == 1


def test_an_endless_entity_in_a_bookmark_s_title_is_no_trouble(db):
    db.import_files(f'<DT><A HREF="{URL}">&#{"9" * 5000};</A>')
    assert db.watch.url == URL
