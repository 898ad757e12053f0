"""The two tokens that let other devices in. They are made on first use and kept owner-only."""

import json
import secrets
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, Field, SecretStr, ValidationError

from versecue.daemon.places import Places
from versecue.engine.atomic import replacing
from versecue.engine.problems import Problem

FILE_NAME = "http-tokens.json"
TOKEN_BYTES = 16

Role = Literal["operator", "viewer"]
Token = Annotated[SecretStr, Field(min_length=TOKEN_BYTES)]


class Tokens(BaseModel, frozen=True):
    version: Literal[1]
    operator: Token
    viewer: Token

    def role_of(self, given: str) -> Role | None:
        if _matches(given, self.operator):
            return "operator"
        return "viewer" if _matches(given, self.viewer) else None


def load_tokens(places: Places) -> Tokens:
    """A missing or damaged file is made anew."""
    path = places.state / FILE_NAME
    try:
        tokens = Tokens.model_validate_json(path.read_bytes())
    except (FileNotFoundError, ValidationError):
        return renew_tokens(places)
    except OSError as error:
        raise _unusable(path, error) from error
    with suppress(OSError):  # a restored backup may be open to all, and some file systems have no modes
        if path.stat().st_mode & 0o077:
            path.chmod(0o600)
    return tokens


def renew_tokens(places: Places) -> Tokens:
    path = places.state / FILE_NAME
    made = {"version": 1} | {role: secrets.token_hex(TOKEN_BYTES) for role in ("operator", "viewer")}
    try:
        with replacing(path, private=True) as file:
            file.write(json.dumps(made).encode())
    except OSError as error:
        raise _unusable(path, error) from error
    return Tokens.model_validate(made)


def _matches(given: str, token: SecretStr) -> bool:
    return secrets.compare_digest(given.encode(errors="replace"), token.get_secret_value().encode())


def _unusable(path: Path, error: OSError) -> Problem:
    return Problem(
        f"Cannot keep the web tokens in {path}: {error.strerror}.",
        "Check the folder's permissions and free space. Pages on this computer work without them.",
    )
