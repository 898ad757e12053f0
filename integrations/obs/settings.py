"""The [obs] section."""

from pydantic import Field, SecretStr

from versecue.engine.section import Section
from versecue.integrations.common.peer import Host, Port


class Config(Section):
    host: Host = Field("127.0.0.1", description="The computer that runs OBS")
    port: Port = Field(4455, description="Shown in OBS's Tools > WebSocket Server Settings")
    password: SecretStr = Field(SecretStr(""), description="Shown there under Show Connect Info")
    scenes: tuple[str, ...] = Field(
        (), description="The scenes that show verses; * matches anything, and none means all"
    )
    backdrop: bool = Field(True, description="Put a dark panel behind the words")
    hold_during: tuple[str, ...] = Field(
        (), description="Speech only suggests while one of these scenes is live; * matches anything"
    )
