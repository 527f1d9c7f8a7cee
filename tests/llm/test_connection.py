"""A company's network: its own certificates, and its proxy. Every server here is a mock on loopback."""

import os
import shutil
import socketserver
import ssl
import subprocess
import sys
import threading

import pytest

from kit.llm.settings import ModelSettings
from tests.fake_provider import FakeProvider, Handler, says
from tests.read.model.samples import HOLD_FILE_REPLY

GOOD = says(HOLD_FILE_REPLY)


@pytest.fixture(scope="module")
def certificates(tmp_path_factory):
    """A folder that OpenSSL can use as the system's store, with one self-signed certificate."""
    if not shutil.which("openssl"):
        pytest.skip("needs the openssl command")
    folder = tmp_path_factory.mktemp("certificates")
    for arguments in (
        "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2 -subj /CN=test "
        "-addext subjectAltName=IP:127.0.0.1 -keyout key -out company.pem",
        "rehash .",
    ):
        subprocess.run(["openssl", *arguments.split()], cwd=folder, check=True, capture_output=True)
    return folder


@pytest.fixture
def https_provider(certificates, monkeypatch):
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificates / "company.pem", certificates / "key")
    with FakeProvider(GOOD, tls=tls) as provider:
        provider.configure(monkeypatch)
        yield provider


@pytest.mark.parametrize(("setting", "name"), [("SSL_CERT_DIR", "."), ("SSL_CERT_FILE", "company.pem")])
def test_a_certificate_that_the_system_trusts_is_trusted(
    https_provider, certificates, monkeypatch, read, setting, name
):
    if setting == "SSL_CERT_DIR" and sys.platform != "linux":
        pytest.skip("only on Linux is the system's store a folder")
    monkeypatch.setenv(setting, str(certificates / name))
    assert read().payment


def test_any_other_certificate_is_refused_with_a_remedy(https_provider, read):
    extraction = read()
    assert "add it to this system's store" in extraction.failure
    assert (len(extraction.attempts), https_provider.requests) == (1, [])


@pytest.fixture
def hosted(serve, monkeypatch):
    """A provider that counts as hosted, so that proxy settings apply. The developer's own are removed."""
    monkeypatch.setattr(ModelSettings, "is_loopback", False)
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    return serve(GOOD)


class SocksHandler(Handler):
    """Completes a SOCKS5 handshake, and then answers the request itself."""

    def handle(self):
        self.rfile.read(3)
        self.wfile.write(self.server.greeting)
        if self.rfile.read(10):  # the IPv4 address and port to connect to
            self.wfile.write(b"\x05\x00\x00\x01" + bytes(6))
            super().handle()


@pytest.fixture
def socks_proxy(hosted, monkeypatch):
    with socketserver.TCPServer(("127.0.0.1", 0), SocksHandler) as proxy, FakeProvider(GOOD) as behind:
        proxy.provider, proxy.greeting = behind, b"\x05\x00"
        threading.Thread(target=proxy.serve_forever, args=(0.005,), daemon=True).start()
        monkeypatch.setenv("ALL_PROXY", f"socks5://127.0.0.1:{proxy.server_address[1]}")
        yield proxy
        proxy.shutdown()


def test_a_socks_proxy_is_used(hosted, socks_proxy, read):
    assert read().payment
    assert (len(socks_proxy.provider.requests), hosted.requests) == (1, [])


def test_a_proxy_that_does_not_speak_socks_is_named(socks_proxy, read):
    socks_proxy.greeting = b"HTTP/1.1 400 Bad Request\r\n\r\n"
    assert "Check the proxy" in read().failure


def test_an_unusable_proxy_setting_is_named_without_its_password(hosted, monkeypatch, read):
    monkeypatch.setenv("ALL_PROXY", hosted.url.replace("http://", "socks4://me:secret@"))
    failure = read().failure
    assert "ALL_PROXY cannot be used" in failure
    assert "secret" not in failure
    assert hosted.requests == []
