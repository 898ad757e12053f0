"""The addresses to open on this computer and on others."""

import socket
from ipaddress import ip_address

import ifaddr

from versecue.daemon.web.settings import HttpSettings
from versecue.daemon.web.tokens import Tokens

PAGES = {
    "operator": "/",
    "overlay": "/overlay",
    "projector": "/overlay?theme=full-screen&backdrop=black",
    "stage": "/stage",
    "captions": "/captions",
}


def local_links(settings: HttpSettings) -> dict[str, str]:
    """Empty when the server listens on one network address only."""
    if _everywhere(settings.host):
        host = "::1" if ":" in settings.host else "127.0.0.1"
    elif _loopback(settings.host):
        host = settings.host
    else:
        return {}
    return {name: _origin(host, settings.port) + path for name, path in PAGES.items()}


def network_links(settings: HttpSettings, tokens: Tokens) -> dict[str, str]:
    """Empty when the server listens on loopback only."""
    if _loopback(settings.host):
        return {}
    origin = _origin(_network_address() if _everywhere(settings.host) else settings.host, settings.port)
    links = {}
    for name, path in PAGES.items():
        token = tokens.operator if name == "operator" else tokens.viewer
        links[name] = f"{origin}{path}{'&' if '?' in path else '?'}token={token.get_secret_value()}"
    return links


def _origin(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _everywhere(host: str) -> bool:
    return host in ("0.0.0.0", "::")


def _loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _network_address() -> str:
    """This computer's address on the church's network, or else its name."""
    addresses = (str(ip.ip) for adapter in ifaddr.get_adapters() for ip in adapter.ips if ip.is_IPv4)
    usable = [text for text in addresses if not (_loopback(text) or ip_address(text).is_link_local)]
    return usable[0] if usable else f"{socket.gethostname().partition('.')[0]}.local"
