"""The [http] settings."""

from pydantic import Field, IPvAnyNetwork

from versecue.engine.section import Section


class HttpSettings(Section):
    host: str = Field(
        "127.0.0.1",
        min_length=1,
        description="The address to listen on; 0.0.0.0 lets in devices that have a token or are allowed",
    )
    port: int = Field(8080, ge=1, le=65535, description="The port of the pages and the API")
    allow: tuple[IPvAnyNetwork, ...] = Field(
        (), description="Addresses or networks, such as 192.168.1.20 or 10.0.5.0/24, that need no token"
    )
