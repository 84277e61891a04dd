"""TLS and proxies. Names are looked up in a table, and every connection is to a server of the test."""

import select
import socket
import ssl
from datetime import UTC, datetime, timedelta

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from crawl.fetch import fetch_all
from crawl.records import Reason, Target


@pytest.fixture(autouse=True)
def names(monkeypatch):
    lookup, known = socket.getaddrinfo, {"127.0.0.1": "127.0.0.1", "inside.test": "127.0.0.1"}

    def from_table(host, *args, **kwargs):
        if host not in known:
            raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")
        return lookup(known[host], *args, **kwargs)

    monkeypatch.setattr(socket, "getaddrinfo", from_table)


@pytest.fixture
def secure(site, tmp_path):
    key, name = ec.generate_private_key(ec.SECP256R1()), x509.Name.from_rfc4514_string("CN=test")
    now, day = datetime.now(UTC), timedelta(days=1)
    hosts = x509.SubjectAlternativeName([x509.DNSName("inside.test"), x509.DNSName("outside.test")])
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day).add_extension(hosts, False)
    pem = serialization.Encoding.PEM
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    (tmp_path / "ca.pem").write_bytes(builder.sign(key, hashes.SHA256()).public_bytes(pem) + private)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(tmp_path / "ca.pem")
    return site({"/": "secure page"}, tls=context)


def test_certificate_is_checked_against_the_name(secure, quick, monkeypatch, tmp_path):
    targets, settings = [Target(f"https://inside.test:{secure.server_port}/")], quick(allow_hosts=("inside.test",))
    [miss] = fetch_all(targets, settings)
    assert (miss.reason, "certificate" in miss.detail) == (Reason.CONNECTION_ERROR, True)
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(tmp_path / "ca.pem"))
    assert next(fetch_all(targets, settings)).body == b"secure page"


def test_http_goes_through_a_private_proxy(site, quick, monkeypatch):
    proxy = site({"http://outside.test/": "page"})
    monkeypatch.setenv("http_proxy", proxy.url.replace("//", "//ann:secret@"))
    [page] = fetch_all([Target("http://outside.test/")], quick(allow_hosts=()))
    assert page.body == b"page"
    assert proxy.paths == ["http://outside.test/robots.txt", "http://outside.test/"]
    assert proxy.requests[1].headers["Proxy-Authorization"] == "Basic YW5uOnNlY3JldA=="


def test_https_goes_through_a_tunnel(site, secure, quick, monkeypatch, tmp_path):
    def tunnel(handler):
        with socket.create_connection(("127.0.0.1", secure.server_port)) as far:
            handler.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n")
            ends = {far: handler.connection, handler.connection: far}
            while (ready := select.select(list(ends), [], [], 5)[0]) and (data := ready[0].recv(65536)):
                ends[ready[0]].sendall(data)

    monkeypatch.setenv("https_proxy", site({"outside.test:443": tunnel}).url)
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(tmp_path / "ca.pem"))
    [page] = fetch_all([Target("https://outside.test/")], quick(allow_hosts=()))
    assert page.body == b"secure page"


@pytest.mark.parametrize("host", ["127.0.0.1", "inside.test", "intranet", "db.internal"])
def test_guard_holds_behind_a_proxy(site, quick, monkeypatch, host):
    proxy = site({})
    monkeypatch.setenv("http_proxy", proxy.url)
    [miss] = fetch_all([Target(f"http://{host}:{proxy.server_port}/")], quick(allow_hosts=()))
    assert (miss.reason, proxy.requests) == (Reason.BLOCKED_ADDRESS, [])


def test_a_failing_proxy_keeps_its_password(site, quick, monkeypatch):
    monkeypatch.setenv("https_proxy", site({"outside.test:443": 407}).url.replace("//", "//ann:secret@"))
    [miss] = fetch_all([Target("https://outside.test/")], quick())
    assert miss.reason is Reason.CONNECTION_ERROR
    assert "407" in miss.detail and "secret" not in repr(miss)
