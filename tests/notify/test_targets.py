import subprocess
import sys

import pytest

from sitesift.errors import InputError
from sitesift.model.addresses import AddressPolicy
from sitesift.notify.secrets import redacted, scrubbed
from sitesift.notify.targets import check_target


@pytest.mark.parametrize(
    ("target", "shown"),
    [
        ("https://me:SECRET@hooks.example:8443/SECRET?key=SECRET", "https://hooks.example:8443/…"),
        ("mailto://me:SECRET@mail.example", "mailto://mail.example"),
        ("json://127.0.0.1:8000/?to=a@b.example", "json://127.0.0.1:8000/…"),
        ("mailto://first.last:123/SECRET@mail.example", "mailto://…"),
        ("tgram://123:SECRET/456", "tgram://…"),
        ("pbul://o.SECRET", "pbul://…"),
        ("ntfy://SECRET", "ntfy://…"),
        ("SECRET", "…"),
    ],
)
def test_a_target_is_shown_without_its_secrets(target, shown):
    assert redacted(target) == shown


def test_a_reason_repeats_no_secret_in_any_spelling():
    reason = "hooks.example: no\n/bot123456:ABCDEFGH for p@ss word or p%40ss%20word"
    target = "json://me:p%40ss%20word@hooks.example/123456:ABCDEFGH"
    assert scrubbed(reason, target) == "hooks.example: no /bot…:… for … or …"


@pytest.mark.parametrize(
    "target",
    [
        "",
        "SECRET",
        "nope://SECRET",
        "slack://SECRET",
        "https://me:SECRET/x@h",
        "https://[SECRET",
        "json://h/\nSECRET",
    ],
)
def test_a_bad_target_is_refused_without_being_repeated(target):
    with pytest.raises(InputError, match="cannot notify") as refusal:
        check_target(target, None)
    assert "SECRET" not in str(refusal.value)


@pytest.mark.parametrize(
    "target",
    [
        "http://127.0.0.1:8000/hook",
        "http://localhost:8000/hook",
        "json://127.0.0.1:8000/hook",
        "gotify://[::1]:8000/token",
        "mailto://me:pw@mail.example:8000?smtp=127.0.0.1",
    ],
)
def test_a_private_target_needs_the_owner_or_the_setting(target):
    check_target(target, None)
    check_target(target, AddressPolicy.of("127.0.0.1:8000,localhost,::1"))
    with pytest.raises(InputError, match="SITESIFT_ALLOW_PRIVATE"):
        check_target(target, AddressPolicy.of("127.0.0.1:9000"))


@pytest.mark.parametrize(
    "target",
    [
        "syslog://",
        "dbus://",
        "windows://",
        "discord://{id}/{id}?template={file}",
        "discord://{id}/{id}?%54emplate={file}",
        "mailto://me:pw@127.0.0.1?pgpprv={file}",
    ],
)
def test_only_the_owner_may_use_this_machine_and_its_files(target, tmp_path):
    with pytest.raises(InputError, match="this machine or its files"):
        check_target(target.format(id="1" * 24, file=tmp_path / "private"), AddressPolicy.of("all"))


def test_showing_targets_and_checking_a_local_webhook_do_not_load_apprise():
    code = """
import sys, sitesift.engine.delivery
from sitesift.notify.secrets import redacted
from sitesift.notify.targets import check_target
check_target("http://127.0.0.1/hook", None), redacted("tgram://1:a/2")
print({"apprise", "jinja2", "requests"} & sys.modules.keys())
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
