import json

import pytest

from sitesift.errors import InputError
from sitesift.importers.formats.selectors import json_path
from tests.importers.files import URL, cache, distill

JOB = f"url: {URL}\n"
HISTORY = cache(
    [(URL, "up", 0), (URL, "up", 1), (URL, "up", 0), (URL, b"down", 0), (URL, "up", 0), ("ls", "x", 0)]
)


@pytest.mark.parametrize(
    ("lines", "options", "noted"),
    [
        ("filter: element-by-id:main,html2text,strip", {"select": ['[id="main"]']}, []),
        (
            "filter: [{css: {selector: main, exclude: .ad}}, {css: p}]",
            {"select": [":is(main) :is(p)"], "ignore": [".ad"]},
            [],
        ),
        ("filter: [{xpath: //p}, {css: b}]", {"select": ["//p"]}, ["filter css"]),
        ("filter: [{grep: <b>}, html2text, {grepi: ad}]", {"filters": ["drop:ad"]}, ["filter grep"]),
        (
            "filter: [{re.sub: {pattern: '(a)', repl: '\\1b'}}, {re.sub: x}]",
            {"filters": ["replace:(a)=>\\1b", "replace:x=>"]},
            [],
        ),
        ("filter: [{grep: '('}, sort]", {"filters": ["sort"]}, ["filters"]),
        ("filter:\n- css: #news", {}, ["filter css"]),
        (
            "filters: [{keep_lines_containing: 1.5}, {delete_lines_containing: {re: ^a}}]",
            {"filters": ["keep:1\\.5", "drop:^a"]},
            [],
        ),
        (
            "filters: [remove_repeated, sort, remove_repeated]",
            {"filters": ["sort", "dedupe"]},
            ["filter remove_repeated"],
        ),
        ("diff_filter: [{grep: '^[@-]'}, sort]", {"when": "removals"}, ["diff_filter sort"]),
        ("additions_only: yes\nnote: hello", {"when": "additions"}, ["note"]),
        ("use_browser: true\nwait_for_selector: '#sum'", {"browser": True, "steps": ["wait #sum"]}, []),
    ],
)
def test_a_job_s_settings_are_translated_or_named(db, lines, options, noted):
    assert (db.options(JOB + lines).to_json(), db.noted) == (options, noted)


@pytest.mark.parametrize(
    ("data", "body"),
    [
        ("data: {q: a b, n: 010}", b"q=a+b&n=010"),
        ("data: {n: 5, s: '5', ok: true}\ndata_as_json: true", b'{"n": 5, "s": "5", "ok": true}'),
    ],
)
def test_the_request_is_the_one_that_the_job_made(db, site, data, body):
    db.import_files(f"url: {site.url('/find?a=1')}\nparams: {{b: 2}}\ncookies: {{lang: no}}\n{data}")
    db.check()
    [request] = site.requests
    assert (request.method, request.path, request.body) == ("POST", "/find?a=1&b=2", body)
    assert request.headers["cookie"] == "lang=no"


def test_commands_are_neither_run_nor_shown(db, tmp_path):
    command = f"touch {tmp_path}/hunter2"
    report = db.import_files(f"command: {command}\n---\n{JOB}enabled: false\nfilter:\n- shellpipe: {command}")
    assert [(item.name, item.status) for item in report.watches] == [("job 1", "skipped"), (URL, "added")]
    assert (db.noted, db.watch.paused) == (["filter shellpipe"], True)
    assert not (tmp_path / "hunter2").exists()
    assert "hunter2" not in json.dumps(report.to_json())


@pytest.mark.parametrize("files", [(JOB, HISTORY), (HISTORY, JOB)], ids=["after", "before"])
def test_the_cache_gives_history_without_failed_checks_and_repeats(db, files):
    report = db.import_files(*files)
    assert [event.summary for event in db.events][1:] == ["up → down", "down → up"]
    assert "1 of its versions" in report.files[1].notes[0].reason


def test_history_is_kept_under_the_visible_url(db):
    assert db.import_files(f"url: {URL}.json\nuser_visible_url: {URL}", HISTORY).counts["versions"] == 3


def test_history_that_comes_too_late_is_named(db):
    db.import_files(JOB)
    db.import_files(JOB, HISTORY)
    assert db.noted == ["history"]


def test_a_cache_alone_asks_for_the_jobs(db):
    with pytest.raises(InputError, match="together with the file of jobs"):
        db.import_files(HISTORY)


@pytest.mark.parametrize(
    ("jq", "path"),
    [
        (".", "$"),
        (".a.b[0]", "$.a.b[0]"),
        ('.[] | ."a b" | .["c"]?', '$[*]["a b"]["c"]'),
        (".a[1:3]", "$.a[1:3]"),
        (".a[1:3][0]", None),
        (".a | length", None),
        (".a, .b", None),
        ("[0]", None),
        ("..", None),
    ],
)
def test_only_jq_that_walks_down_becomes_a_path(jq, path):
    assert json_path(jq) == path


def test_distill_s_selections_are_all_taken(db):
    includes = [{"type": "css", "expr": "p"}, {"type": "xpath", "expr": "//b"}, {"type": "js", "expr": "x()"}]
    frames = [{"index": 0, "includes": includes, "excludes": [{"type": "css", "expr": ".ad"}]}, {"index": 2}]
    config = {"selections": [{"frames": frames, "dynamic": True, "delay": 2}]}
    assert db.options(distill(config, tags=["shops"])).to_json() == {
        "name": "Tea",
        "tags": ["shops"],
        "every": "90m",
        "select": ["p", "//b"],
        "ignore": [".ad"],
        "browser": True,
        "steps": ["wait 2"],
    }
    assert db.noted == ["includes", "frames"]


def test_distill_s_unknown_values_are_named(db):
    db.import_files(distill(state=45, schedule='{"type": "RANDOM"}'))
    assert db.noted == ["state", "schedule"]


def test_the_command_finds_the_cache_beside_the_jobs(cli, tmp_path):
    (tmp_path / "urls.yaml").write_text(JOB)
    (tmp_path / "cache.db").write_bytes(HISTORY)
    assert "with 3 versions" in cli("import", tmp_path / "urls.yaml").out
