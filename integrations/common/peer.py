"""Another program on the network: where it is, and how to say that it does not answer."""

import errno
import re
import socket
import ssl
from dataclasses import dataclass
from ipaddress import IPv6Address
from typing import Annotated

from pydantic import AfterValidator, Field

from versecue.engine.problems import Unavailable

TIMEOUT_S = 3.0


def check_host(host: str) -> str:
    host = host.strip()
    if not re.fullmatch(r"([\w-]{1,63}\.)*[\w-]{1,63}\.?", host):
        try:
            return str(IPv6Address(host.strip("[]")))
        except ValueError:
            raise ValueError('give a name or address alone, such as "192.168.1.20", with no port') from None
    return host


Host = Annotated[str, AfterValidator(check_host)]
Port = Annotated[int, Field(ge=1, le=65535)]


@dataclass(frozen=True)
class Peer:
    name: str
    host: str
    port: int
    cure: str  # for when it does not answer

    @property
    def address(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"

    def unreachable(self, error: BaseException | None = None) -> Unavailable:
        """The error's own words are left out: they may hold a URL, and a URL may hold a secret."""
        error = getattr(error, "os_error", error)  # aiohttp wraps it
        where = f"{self.name} at {self.address}"
        match error:
            case TimeoutError():
                return Unavailable(f"{where} did not answer in time.", self.cure)
            case socket.gaierror():
                cure = "Check the spelling and the network, or give its IP address."
                return Unavailable(f'{self.name} cannot be found: no computer is called "{self.host}".', cure)
            case ssl.SSLError():
                cure = "Check its certificate, and that it really serves https."
                return Unavailable(f"No secure connection could be made to {where}.", cure)
            case OSError(errno=errno.EHOSTUNREACH | errno.ENETUNREACH):
                cure = "Check that the computer is on and connected. On macOS, allow Local Network access."
                return Unavailable(f"There is no route to {where}.", cure)
        return Unavailable(f"{where} is not answering.", self.cure)

    def stranger(self) -> Unavailable:
        return Unavailable(f"What answers at {self.address} does not speak like {self.name}.", self.cure)
