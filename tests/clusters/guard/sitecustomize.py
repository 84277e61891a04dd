"""Every Python process of the cluster tests loads this first: cloud libraries may look for a metadata server."""

import sys

LOOPBACK = (None, "localhost", "127.0.0.1", "::1")


def refuse_other_hosts(event, arguments):
    if event in ("socket.getaddrinfo", "socket.gethostbyname"):
        host = arguments[0]
    elif event in ("socket.connect", "socket.sendto", "socket.bind") and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    else:
        return
    if host not in LOOPBACK:
        raise PermissionError(f"the cluster tests stay on loopback, not {host!r}")


sys.addaudithook(refuse_other_hosts)
