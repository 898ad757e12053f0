"""The templates of systemd/, filled in."""

import re
from collections.abc import Iterable, Mapping
from importlib.resources import files
from pathlib import Path
from xml.sax.saxutils import escape

from versecue.engine.problems import Problem

LABEL = "org.versecue.daemon"


def user_unit(executable: Path, environment: Mapping[str, str]) -> str:
    return _fill("versecue-user.service", **_common(executable, environment))


def system_unit(executable: Path, environment: Mapping[str, str], user: str, writable: Iterable[Path]) -> str:
    # With the dash, a folder that has gone missing does not keep the service from starting.
    paths = "\n".join(f"ReadWritePaths={_word(f'-{folder}')}" for folder in writable)
    return _fill("versecue-system.service", **_common(executable, environment), USER=user, WRITABLE=paths)


def launch_agent(executable: Path, environment: Mapping[str, str], log: Path) -> str:
    pairs = "".join(f"<key>{name}</key><string>{_xml(value)}</string>" for name, value in environment.items())
    return _fill(f"{LABEL}.plist", EXECUTABLE=_xml(str(executable)), ENVIRONMENT=pairs, LOG=_xml(str(log)))


def _common(executable: Path, environment: Mapping[str, str]) -> dict[str, str]:
    if re.search(r"""["'\\]""", str(executable)):
        raise Problem(
            f"systemd cannot start a program with a quote or backslash in its path: {executable}.",
            "Install VerseCue in another folder.",
        )
    lines = (f"Environment={_word(f'{name}={value}')}" for name, value in environment.items())
    return {"EXECUTABLE": _word(str(executable)), "ENVIRONMENT": "\n".join(lines)}


def _fill(template: str, **values: str) -> str:
    text = (files("versecue") / "systemd" / template).read_text("utf-8")
    return re.sub(r"@([A-Z]+)@", lambda blank: values[blank[1]], text).replace("\n\n\n", "\n\n")


def _word(text: str) -> str:
    """As one word of a unit file, where % begins a specifier."""
    if re.fullmatch(r"[\w/.=+-]+", text):
        return text
    return '"' + re.sub(r'["\\]', r"\\\g<0>", _printable(text)).replace("%", "%%") + '"'


def _xml(text: str) -> str:
    return escape(_printable(text))


def _printable(text: str) -> str:
    if not text.isprintable():
        raise Problem(f"A service file cannot hold {text!r}.", "Use a name with no control characters.")
    return text
