"""Keeps a crawl off private networks."""

import ipaddress
import socket
from collections.abc import Iterable

from crawl.records import CrawlError, Failed, Reason
from crawl.urls import canonical, host_of, is_web, redact

NAT64 = ipaddress.ip_network("64:ff9b::/96")
IPV6_UNICAST = ipaddress.ip_network("2000::/3")
# Azure's host agent, and protocol assignments that older Pythons take for global.
PRIVATE_IN_EFFECT = (ipaddress.ip_network("168.63.129.16/32"), ipaddress.ip_network("192.0.0.0/24"))
PRIVATE_SUFFIXES = (".localhost", ".local", ".localdomain", ".internal", ".home.arpa")


def is_public(address: str) -> bool:
    """Whether an IP address, or the IPv4 address wrapped in it, belongs to the open internet."""
    ip = ipaddress.ip_address(address)
    if isinstance(ip, ipaddress.IPv6Address):
        inner = ipaddress.IPv4Address(int(ip) & 0xFFFFFFFF) if ip in NAT64 else ip.ipv4_mapped or ip.sixtofour
        return is_public(str(inner)) if inner else ip in IPV6_UNICAST and ip.is_global
    return ip.is_global and not ip.is_multicast and not any(ip in network for network in PRIVATE_IN_EFFECT)


def allowed_names(allow_hosts: Iterable[str]) -> frozenset[str]:
    """The hosts that the user named, each given bare, with a port or as a URL."""
    names = set()
    for value in allow_hosts:
        bare_ipv6 = value.count(":") > 1 and "[" not in value
        try:
            names.add(host_of(canonical(value if is_web(value) else f"http://{f'[{value}]' if bare_ipv6 else value}")))
        except ValueError:
            raise CrawlError(f"--allow-host takes one host name or address, not {redact(value)!r}") from None
    return frozenset(names)


def resolve(host: str, allowed: frozenset[str]) -> list[str]:
    """The addresses to connect to. Connecting to these, not to the name, leaves DNS no second answer."""
    addresses = [str(info[4][0]) for info in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)]
    if host not in allowed and not all(map(is_public, addresses)):
        raise _blocked(host)
    return addresses


def check_name(host: str, allowed: frozenset[str]) -> None:
    """The guard where a proxy makes the connection. Outside names often do not resolve behind one."""
    if host in allowed:
        return
    if host.endswith(PRIVATE_SUFFIXES) or not ("." in host or ":" in host):
        raise _blocked(host)
    try:
        resolve(host, allowed)
    except socket.gaierror:
        return


def _blocked(host: str) -> Failed:
    return Failed(Reason.BLOCKED_ADDRESS, f"{host} is not a public address; pass --allow-host {host} to fetch it")
