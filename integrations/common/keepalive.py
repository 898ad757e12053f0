"""A pulled cable closes no TCP connection, so the system must ask whether the other end is still there."""

import socket

QUIET_S = 3  # before it asks
QUESTIONS = 3  # a second apart
OPTIONS = {  # each system has only some of them
    "TCP_KEEPIDLE": QUIET_S,
    "TCP_KEEPALIVE": QUIET_S,
    "TCP_KEEPINTVL": 1,
    "TCP_KEEPCNT": QUESTIONS,
    "TCP_USER_TIMEOUT": 1000 * (QUIET_S + QUESTIONS),
}


def notice_dead_peer(stream: socket.socket) -> None:
    stream.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
    for name, value in OPTIONS.items():
        if option := getattr(socket, name, None):
            stream.setsockopt(socket.IPPROTO_TCP, option, value)
