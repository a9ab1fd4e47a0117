import click
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sitesift.cli.fetch_options import fetch_options
from sitesift.errors import InputError
from sitesift.fetch.cookies import Jar
from sitesift.fetch.options import check_fetch_options
from sitesift.fetch.steps import BrowserStep, parse_steps, redacted_steps
from sitesift.model.options import FetchOptions

SAVED = (
    "# Netscape HTTP Cookie File\n\n"
    "#HttpOnly_.shop.test\tTRUE\t/\tTRUE\t0\tid\t7\n"
    "shop.test\tFALSE\t/\tFALSE\t0\tempty\t\n"
)


@click.command()
@fetch_options
def command(fetching):
    return fetching


def flags(*arguments):
    return command.main(list(map(str, arguments)), standalone_mode=False)


def test_only_the_flags_that_were_given_are_passed(tmp_path):
    (tmp_path / "body").write_text("a=1\n")
    assert flags() == {}
    assert flags(
        "--header", "X-Key:  a: b", "--body", f"@{tmp_path / 'body'}", "--no-browser", "--proxy", ""
    ) == {
        "headers": {"X-Key": "a: b"},
        "body": "a=1",
        "browser": False,
        "proxy": None,
    }


@pytest.mark.parametrize(
    "saved",
    [
        SAVED.encode("utf-8-sig"),
        SAVED.replace("\n", "\r\n").encode("utf-16"),
        SAVED.replace("\t", "    ").encode(),
        SAVED.replace("TRUE", "true").replace("\t0\t", "\t4102444800.5\t").partition("\n")[2].encode(),
        SAVED.replace("\t0\t", "\t\t").replace("\n", " \n ").encode(),
    ],
    ids=["mark", "windows", "spaces", "no heading, lower case, fractions", "no expiry, stray spaces"],
)
def test_cookies_are_read_as_people_save_them(tmp_path, saved):
    (tmp_path / "cookies.txt").write_bytes(saved)
    jar = Jar.parse(flags("--cookies", tmp_path / "cookies.txt")["cookies"])
    assert jar.header("shop.test", "/", secure=True) == "id=7; empty="
    assert Jar.parse(jar.text()).cookies == jar.cookies


@pytest.mark.parametrize(
    ("set_cookie", "host", "path", "sent"),
    [
        ("a=1", "www.shop.test", "/cart/x", True),
        ("a=1", "www.shop.test", "/cartoon", False),
        ("a=1; Path=/", "sub.www.shop.test", "/", False),
        ("a=1; Path=/; Domain=shop.test", "api.shop.test", "/", True),
        ("a=1; Path=/; Domain=shop.test", "workshop.test", "/", False),
        ("a=1; Path=/; Domain=test", "bank.test", "/", False),
        ("a=1; Path=/; Domain=bank.test", "bank.test", "/", False),
        ("a=1; Path=/; Secure", "www.shop.test", "/", False),
        ("a=1; Path=/; Expires=Wed, 21-Oct-2015 07:28:00 GMT", "www.shop.test", "/", False),
        ("a=1; Path=/; Expires=Wed, 21 Oct 2015 07:28:00 GMT; Max-Age=60", "www.shop.test", "/", True),
    ],
)
def test_a_cookie_goes_only_where_it_belongs(set_cookie, host, path, sent):
    jar = Jar()
    jar.receive(set_cookie, "www.shop.test", "/cart/add")
    assert jar.header(host, path, secure=False) == ("a=1" if sent else "")


@given(st.lists(st.lists(st.sampled_from([*"a=;\t #/é\x85", "; Path=/", "; Max-Age=60"])).map("".join)))
def test_a_jar_reads_back_whatever_a_server_sets(lines):
    jar = Jar()
    for line in lines:
        jar.receive(line, "shop.test", "/a/b")
    assert Jar.parse(jar.text()).cookies == jar.cookies


@pytest.mark.parametrize(
    ("line", "step"),
    [
        ("Click  nav a.more ", BrowserStep("click", "nav a.more")),
        ("click 'text=Log in'", BrowserStep("click", "text=Log in")),
        ("type '#form input' it's a \\secret", BrowserStep("type", "#form input", "it's a \\secret")),
        ('type input[title="Your name"] " Ann "', BrowserStep("type", 'input[title="Your name"]', " Ann ")),
        ("select #size Extra large", BrowserStep("select", "#size", "Extra large")),
        ("scroll", BrowserStep("scroll")),
        ("wait 500ms", BrowserStep("wait", seconds=0.5)),
        ("wait .price", BrowserStep("wait", ".price")),
    ],
)
def test_steps_are_parsed(line, step):
    assert parse_steps([line]) == [step]


def test_typed_text_is_redacted():
    lines = ["type 'form #pw' hunter2", "click button", "wait 2"]
    assert redacted_steps(lines) == ["type 'form #pw' ***", "click button", "wait 2"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "DELETE"}, "use one of"),
        ({"auth": "secret"}, "USER:PASSWORD"),
        ({"headers": {"Bearer secret": ""}}, "name"),
        ({"headers": {"X-Key": "secret\r\nHost: other"}}, "line break"),
        ({"proxy": "http://ann:secret@proxy.test:port"}, "not a usable URL"),
        ({"proxy": "socks5://ann:secret@proxy.test:1080"}, "--impersonate"),
        ({"cookies": '[{"name": "secret"}]'}, "line 1"),
        ({"ca": "secret"}, "PEM"),
        ({"encoding": "hex"}, "unknown encoding"),
        ({"steps": ["click a"]}, "add --browser"),
        ({"browser": True, "impersonate": True}, "leave out"),
        ({"browser": True, "steps": ["click a", "secret"]}, "step 2 has no known action"),
        ({"browser": True, "steps": ["type secret"]}, "type SELECTOR TEXT"),
        ({"browser": True, "steps": ["type '#pw secret"]}, "type SELECTOR TEXT"),
        ({"browser": True, "steps": ["wait"]}, "incomplete"),
    ],
)
def test_bad_options_are_refused_without_their_secrets(options, message):
    with pytest.raises(InputError, match=message) as raised:
        check_fetch_options(FetchOptions.from_json(options))
    assert "secret" not in str(raised.value)


def test_a_damaged_cookie_is_refused_and_an_odd_name_is_kept():
    assert Jar.parse("shop.test\tFALSE\t/\tFALSE\t0\tmy id\t7").header("shop.test", "/", False) == "my id=7"
    with pytest.raises(InputError, match="line 1"):
        Jar.parse("shop.test\tFALSE\t/\tFALSE\t4 102 444 800\tid\t7")
