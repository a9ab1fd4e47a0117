"""A certificate authority of the tests' own, and a server's certificate from it."""

import shutil
import ssl
import subprocess
from typing import NamedTuple

import pytest


class Authority(NamedTuple):
    pem: str
    server: ssl.SSLContext


@pytest.fixture(scope="session")
def authority(tmp_path_factory):
    if not shutil.which("openssl"):
        pytest.skip("needs the openssl program")
    folder = tmp_path_factory.mktemp("authority")
    new = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2"
    for command in (
        f"{new} -subj /CN=CA -keyout ca.key -out ca.pem",  # It has no key usage, as is common.
        f"{new} -subj /CN=site -keyout site.key -out site.pem -CA ca.pem -CAkey ca.key"
        " -addext basicConstraints=CA:FALSE -addext subjectAltName=IP:127.0.0.1,DNS:shop.test",
    ):
        subprocess.run(command.split(), cwd=folder, check=True, capture_output=True)
    server = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    server.load_cert_chain(folder / "site.pem", folder / "site.key")
    return Authority((folder / "ca.pem").read_text(), server)
