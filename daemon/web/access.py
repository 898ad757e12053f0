"""Who may look, and who may press.

A token decides by itself: no other website knows it, and it is never a cookie, which a browser would send on
that website's behalf. Without one, the sender must be trusted, and so must the page that made it ask.
"""

import socket
import time
from collections.abc import Callable
from enum import Enum, auto
from http import HTTPStatus
from ipaddress import IPv4Address, IPv6Address, ip_address

from aiohttp import hdrs, web
from aiohttp.typedefs import Handler

from versecue.daemon.web.refusals import Refusal
from versecue.daemon.web.settings import HttpSettings
from versecue.daemon.web.tokens import Tokens

REQUESTS_PER_S = 200
PROXY_HEADERS = ("Forwarded", "X-Forwarded-For", "X-Real-IP")
GET_A_LINK = "Run `versecue links` on the VerseCue computer, and use the link or token that it gives."


class Need(Enum):
    PAGE = auto()  # holds no data, so another website may link to it
    READ = auto()
    COMMAND = auto()


class Gate:
    def __init__(self, settings: HttpSettings, clock: Callable[[], float] = time.monotonic) -> None:
        self.tokens: Tokens | None = None
        self._allowed = settings.allow
        self._names = _own_names(settings.host)
        self._clock = clock
        self._second = 0
        self._requests: dict[str | None, int] = {}

    def guard(self, need: Need, handler: Handler) -> Handler:
        async def guarded(request: web.Request) -> web.StreamResponse:
            self.admit(request, need)
            return await handler(request)

        return guarded

    def admit(self, request: web.Request, need: Need) -> None:
        sender = _address(request.remote or "")
        if not (sender and sender.is_loopback):  # else a website's flood would lock the operator out
            self._count(request.remote)
        if token := _token(request):
            return self._check_token(token, need)
        if not sender or not self._trusts(sender) or any(name in request.headers for name in PROXY_HEADERS):
            cure = f"{GET_A_LINK} Or add this device's address to http.allow."
            raise Refusal(HTTPStatus.UNAUTHORIZED, "This device needs a token.", cure)
        self._check_host(request)
        if need is not Need.PAGE:
            _check_website(request, need)

    def _count(self, sender: str | None) -> None:
        if (second := int(self._clock())) != self._second:
            self._second, self._requests = second, {}
        self._requests[sender] = self._requests.get(sender, 0) + 1
        if self._requests[sender] > REQUESTS_PER_S:
            cause = f"This device sent more than {REQUESTS_PER_S} requests in a second."
            raise Refusal(HTTPStatus.TOO_MANY_REQUESTS, cause, "Send fewer, or use OSC for faders.")

    def _check_token(self, token: str, need: Need) -> None:
        role = self.tokens.role_of(token) if self.tokens else None
        if role is None:
            raise Refusal(HTTPStatus.UNAUTHORIZED, "This token is wrong, or has been renewed.", GET_A_LINK)
        if role == "viewer" and need is Need.COMMAND:
            cure = "Use the operator's link from `versecue links`."
            raise Refusal(HTTPStatus.FORBIDDEN, "This token can only look.", cure)

    def _trusts(self, sender: IPv4Address | IPv6Address) -> bool:
        return sender.is_loopback or any(sender in network for network in self._allowed)

    def _check_host(self, request: web.Request) -> None:
        """A website can point a name of its own at this computer, and would then count as our origin."""
        host = request.headers.get(hdrs.HOST, "localhost").lower()
        name = host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]
        if name not in self._names and not _address(name):
            cure = "Use this computer's IP address, or a link from `versecue links`."
            raise Refusal(HTTPStatus.FORBIDDEN, "VerseCue was called by a name that it does not know.", cure)


def _check_website(request: web.Request, need: Need) -> None:
    headers = request.headers
    ours = f"http://{request.host}".lower()
    site = headers.get("Sec-Fetch-Site")
    if headers.get(hdrs.ORIGIN, ours).lower() != ours or site not in (None, "same-origin", "none"):
        raise Refusal(
            HTTPStatus.FORBIDDEN, "Another website may not use VerseCue without a token.", GET_A_LINK
        )
    # An image or a redirect makes a GET with no Origin, and over plain HTTP with no Sec-Fetch-Site either.
    # What a website cannot hide is that a browser sent it.
    from_browser = site or hdrs.REFERER in headers or headers.get(hdrs.USER_AGENT, "").startswith("Mozilla/")
    if need is Need.COMMAND and request.method == hdrs.METH_GET and from_browser:
        cure = "Use POST, or add ?token= and the operator's token from `versecue links`."
        raise Refusal(HTTPStatus.FORBIDDEN, "A browser may not press a button by GET without a token.", cure)


def _token(request: web.Request) -> str:
    scheme, _, token = request.headers.get(hdrs.AUTHORIZATION, "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else request.query.get("token", "")


def _address(text: str) -> IPv4Address | IPv6Address | None:
    try:
        address = ip_address(text)
    except ValueError:
        return None
    return address.ipv4_mapped or address if isinstance(address, IPv6Address) else address


def _own_names(host: str) -> set[str]:
    machine = socket.gethostname().lower()
    return {"localhost", host.lower(), machine, f"{machine.partition('.')[0]}.local"}
