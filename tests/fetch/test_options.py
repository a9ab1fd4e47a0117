import click
import pytest

from sitesift.cli.options import fetch_options
from sitesift.errors import InputError
from sitesift.fetch.cookies import Jar
from sitesift.fetch.options import BrowserStep, check_fetch_options, parse_steps, proxy_url, redacted_steps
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


def test_a_socks_proxy_has_its_usual_port():
    assert proxy_url("socks5h://ann:pw@[::1]/", FetchOptions()) == "socks5h://ann:pw@[::1]:1080"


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
        ({"proxy": "ftp://ann:secret@proxy.test:21"}, "ftp:// proxies cannot be used.*socks5h"),
        ({"proxy": "socks5://ann:secret€@proxy.test"}, "in ASCII"),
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
