import json
import re
from pathlib import Path

import pytest

from sitesift.errors import InputError, StoreError
from sitesift.importers import export_watches, import_files
from sitesift.importers.planning import MISSING_PROXY
from sitesift.model.options import WatchOptions
from sitesift.service import Service
from sitesift.service.internal import store_of
from tests.importers.files import URL, backup
from tests.shop import teapot

SECRETS = {
    "headers": {"Accept": "text/html", "X-Key": "hunter2-key"},
    "body": "q=${literal}&pw=hunter2",
    "auth": "ann:hunter2",
    "proxy": "http://ann:hunter2@proxy.example.com:3128",
    "cookies": "example.com\tFALSE\t/\tFALSE\t0\tid\thunter2\n",
    "browser": True,
    "steps": ["type 'form #pw' hunter2 pw", "click #go"],
    "notify": [f"https://example.com/hunter2/{number}" for number in range(3)],
}


def add(db, url=URL, **options):
    [addition] = db.service.watches.add([url], WatchOptions.from_json(options))
    return addition.watch


def export(db, **how):
    return export_watches(db.service, **how)


def entry(lines, url=URL):
    return f"watches:\n- url: {url}\n" + "".join(f"  {line}\n" for line in lines.splitlines())


def test_the_first_format_is_still_read_and_written(database, monkeypatch):
    text = Path(__file__).with_name("fixtures").joinpath("export-1.yaml").read_text(encoding="utf-8")
    monkeypatch.setenv("NOTIFY_1", "json://example.com/shops")
    monkeypatch.setenv("HEADER_AUTHORIZATION_1", "Bearer hunter2")
    with Service.open(database) as service:
        import_files(service, {"watches.yaml": text.encode()})
        pot, terms = service.watches.search()
        assert (pot.name, pot.paused, pot.options.headers["Authorization"]) == ("no", True, "Bearer hunter2")
        assert terms.options.select == ("#terms",)
        assert service.defaults.get("shops").notify == ("json://example.com/shops",)
        assert export_watches(service) == text
        assert import_files(service, {"watches.yaml": text.encode()}).counts["unchanged"] == 2


def test_an_export_gives_the_same_watches_in_a_fresh_database(db, other_db, site):
    site["/"] = teapot()
    add(db, f"{URL}?token=hunter2", name="null", tags=["19.90"], **SECRETS)
    add(db, filters=["replace:a=> ", "drop:\u2028\xa0\ufeff"], template="a\r\n\tb \n\n", every="*/5 * * * *")
    db.service.watches.pause(add(db, site.url(), fields={"price": "24.50"}), True)
    db.service.defaults.edit(notify=SECRETS["notify"])
    site.requests.clear()
    other_db.import_files(text := export(db, secrets=True))
    assert [(one.url, one.options, one.paused) for one in other_db.watches] == [
        (one.url, one.options, one.paused) for one in db.watches
    ]
    assert (export(other_db, secrets=True), site.requests) == (text, [])


def test_secrets_become_placeholders_that_keep_what_is_stored(db):
    before = add(db, f"{URL}?token=hunter2", **SECRETS)
    text = export(db)
    assert "hunter2" not in text
    assert ("text/html" in text, "click #go" in text, export(db)) == (True, True, text)
    assert db.import_files(text).counts["unchanged"] == 1
    db.import_files(text.replace("/tea?", "/pot?"))
    assert (db.watch.url, db.watch.options) == ("https://example.com/pot?token=hunter2", before.options)


def test_a_target_that_is_taken_out_is_the_one_that_goes(db):
    add(db, notify=SECRETS["notify"])
    text = export(db).replace("  - ${NOTIFY_1}\n", "")
    for _ in range(2):
        assert list(db.options(text).notify) == SECRETS["notify"][1:]


def test_an_unset_placeholder_of_a_new_watch_refuses_the_import(db, other_db, monkeypatch):
    add(db, f"{URL}/plain")
    add(db, auth="ann:hunter2")
    with pytest.raises(InputError, match=r"no value for \$\{AUTH_1\}: set each in the environment"):
        other_db.import_files(export(db))
    assert other_db.watches == []
    monkeypatch.setenv("AUTH_1", "bob:new")
    other_db.import_files(export(db))
    assert other_db.watches[1].options.auth == "bob:new"


def test_a_placeholder_may_be_part_of_a_value(db, monkeypatch):
    text = entry("headers:\n  Authorization: Bearer ${TOKEN}")
    monkeypatch.setenv("TOKEN", "hunter2")
    db.import_files(text)
    monkeypatch.delenv("TOKEN")
    assert db.options(text + "  every: 5m").headers == {"Authorization": "Bearer hunter2"}


def test_an_edit_updates_the_watch_in_place_with_its_history(db):
    db.import_files(backup({"title": "Tea", "include_filters": ["p"]}, texts=["a", "b"]))
    before = db.watch
    text = export(db).replace(URL, f"{URL}/new").replace("select:\n  - p", "paused: yes")
    [item] = db.import_files(text).watches
    assert (item.status, item.changed) == ("updated", ["url", "paused", "select"])
    assert (db.watch.id, db.watch.url, db.watch.paused) == (before.id, f"{URL}/new", True)
    assert len(db.events) == 2


def test_another_database_s_watch_with_the_same_number_is_left_alone(db, other_db):
    assert add(db, name="Mine").id == add(other_db, name="Theirs").id
    other_db.import_files(export(db))
    other_db.import_files(export(db).replace(URL, f"{URL}/new"))
    assert [(one.name, one.url) for one in other_db.watches] == [("Theirs", URL), ("Mine", f"{URL}/new")]


def test_ids_that_people_make_up_overwrite_nothing(db):
    db.import_files(entry("id: 1"))
    db.import_files(entry("id: 1", f"{URL}/other"))
    assert (len(db.watches), db.noted) == (2, ["id"])


def test_a_copied_entry_must_lose_its_id(db):
    add(db)
    text = export(db)
    with pytest.raises(InputError, match="take the id off each copy"):
        db.import_files(text + text.partition("watches:\n")[2].replace(URL, f"{URL}/copy"))


def test_a_bad_edit_keeps_the_stored_setting(db):
    add(db, every="2h", select=["#a"], muted=True)
    text = (
        export(db).replace("2h", "soon").replace("select:\n  - '#a'", "select: #b").replace("true", "maybe")
    )
    options = db.options(text + "  name: Tea\n  evry: 1h\n")
    assert (options.every, options.select, options.muted, options.name) == ("2h", ("#a",), True, "Tea")
    assert sorted(db.noted) == ["every", "evry", "muted", "select"]


def test_values_stay_as_they_were_typed(db):
    lines = "Name: no\ntags: [010, 2026-01-02]\nQuiet-Hours: 22:00-07:00\ndigest:\xa022:00\nmax depth: 3"
    assert db.options(entry(lines).encode("utf-16")).to_json() == {
        "name": "no",
        "tags": ["010", "2026-01-02"],
        "quiet_hours": "22:00-07:00",
        "digest": "22:00",
        "max_depth": 3,
    }


def test_fields_written_by_hand_are_learned_once_and_again_when_edited(db, site):
    site["/"] = teapot("19.90")
    text = entry("fields: {price: 19.90}\nwhen: price < 15", site.url())
    db.import_files(text)
    site["/"] = teapot("14.00")
    assert (db.import_files(text).counts["unchanged"], len(site.requests)) == (1, 1)
    db.import_files(export(db).replace("price: '19.90'", "price: 14.00\n    stock: In stock"))
    assert db.check().fields == {"price": "14.00", "stock": "In stock"}


def test_fields_that_the_page_lacks_cost_themselves_and_their_rule(db, site):
    site["/"] = teapot()
    options = db.options(entry("name: Pot\nfields: {price: 77.77}\nwhen: price < 15", site.url()))
    assert (options.to_json(), db.noted) == ({"name": "Pot"}, ["fields", "when"])


BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 40))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (BOMB + "watches: []", "aliases"),
        ("watches: &a [*a]", "no anchor"),
        ("watches: " + "[" * 10_000, "nesting"),
        (entry("name: !!python/name:os.getcwd"), "tag"),
        (entry("auth: hunter2: x"), "line 3 is not valid YAML"),
        (entry("every: 1h\nevery: 2h"), "line 4: this key is there twice"),
        ("sitesift: 2\nwatches: []", "upgrade"),
        ("watches:\n  url: example.com", "must be a list"),
    ],
    ids=lambda value: value[:20],
)
def test_yaml_that_cannot_be_trusted_is_refused(db, text, words):
    with pytest.raises(InputError, match=words) as refusal:
        db.import_files(text)
    assert "hunter2" not in str(refusal.value)


def test_anchors_can_share_settings(db):
    db.import_files(f"watches:\n- &a {{url: {URL}, every: 2h}}\n- {{<<: *a, url: {URL}/b}}")
    assert [(one.url, one.options.every) for one in db.watches] == [(URL, "2h"), (f"{URL}/b", "2h")]


def test_a_dry_run_reports_the_same_and_writes_nothing(db):
    add(db)
    before = export(db)
    text = before + f"  every: 5m\n- url: {URL}/new\ndefaults: {{muted: true}}\n"
    rehearsed = db.import_files(text, dry_run=True)
    assert export(db) == before
    assert rehearsed.summary == db.import_files(text).summary == "1 watch added, 1 updated"


def test_an_import_that_fails_at_its_last_write_changes_nothing(db, monkeypatch):
    def full(*_):
        raise StoreError("the disk is full")

    monkeypatch.setattr(store_of(db.service).defaults, "put", full)
    with pytest.raises(StoreError):
        db.import_files(entry("every: 1h") + "defaults: {muted: true}")
    assert db.watches == []


def test_an_upload_may_name_no_private_address(db, site):
    lines = f"notify: {site.url('/hook')}\nproxy: {site.base}"
    report = db.import_files(entry(lines) + f"- url: {site.url()}\n  fields: {{a: b}}", web=True)
    assert [item.status for item in report.watches] == ["added", "skipped"]
    assert (db.watch.options.to_json(), db.watch.trusted, site.requests) == ({"proxy": MISSING_PROXY}, (), [])
    assert set(db.noted) == {"notify", "proxy"}


def test_an_upload_may_edit_a_private_watch_that_the_owner_added(db, site):
    add(db, site.url(), notify=[site.url("/hook")])
    assert db.options(export(db) + "  every: 5m\n", web=True).every == "5m"
    assert db.watch.trusted == (site.url(), site.url("/hook"))


def test_an_upload_never_reads_the_environment(db, monkeypatch):
    monkeypatch.setenv("TOKEN", "hunter2")
    with pytest.raises(InputError, match="write the secrets into the file"):
        db.import_files(entry("", URL + "?a=${TOKEN}"), web=True)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("https://example.com", "https://other.example.com"),
        ("  browser", "  proxy: other.example.com:3128\n  browser"),
        ("type #pw", "click"),
        ("- 'type #pw", "- goto //other.example.com\n  - 'type #pw"),
    ],
)
def test_an_upload_cannot_move_a_stored_secret(db, old, new):
    add(db, browser=True, steps=["type #pw hunter2"])
    with pytest.raises(InputError, match="no value for"):
        db.import_files(export(db).replace(old, new), web=True)


def test_the_commands_move_watches_and_history(cli, tmp_path):
    (tmp_path / "backup.zip").write_bytes(backup({"title": "Tea", "llm_intent": "x"}, texts=["a 1", "a 2"]))
    ran = cli("import", tmp_path / "backup.zip", "--dry-run")
    assert re.search(r"added +Tea.*llm_intent.*in Tea.*nothing changed.*with 2 versions", ran.out, re.DOTALL)
    assert json.loads(cli("import", tmp_path / "backup.zip", "--json").out)["counts"]["added"] == 1
    assert cli("export", "--secrets", "-o", tmp_path / "watches.yaml").status == 0
    assert "1 unchanged" in cli("import", tmp_path / "watches.yaml").out
    assert len(cli("export", "--history").out.splitlines()) == 3
    rows = map(json.loads, cli("export", "Tea", "--history", "--format", "jsonl").out.splitlines())
    assert [row["type"] for row in rows] == ["first", "changed"]


def test_the_commands_refuse_in_one_line(cli, tmp_path):
    for arguments in (
        ["import", tmp_path / "missing.csv"],
        ["export", "--format", "csv"],
        ["export", "-o", tmp_path / "sitesift.db"],
    ):
        ran = cli(*arguments)
        assert (ran.status, ran.err.count("\n")) == (2, 1)
