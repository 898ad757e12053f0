"""What is wrong with config.toml, by key or line. Values are never repeated: one may be a password."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from tomllib import TOMLDecodeError
from typing import Any

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from versecue.daemon import registry
from versecue.daemon.settings.fields import nested_section
from versecue.engine.problems import Misconfigured
from versecue.engine.section import Section

Key = tuple[str | int, ...]

MAX_FAULTS_SHOWN = 3
SHAPES = {
    "string": "text in quotes",
    "path": "a path in quotes",
    "int": "a whole number",
    "float": "a number",
    "bool": "true or false",
    "tuple": "a list in [square brackets]",
    "list": "a list in [square brackets]",
    "model": "a table, begun by its name in [square brackets]",
    "dict": "a table, begun by its name in [square brackets]",
}
SYNTAX_CURES = (
    (r"[“”‘’]", 'Use straight quotes ("), and turn off smart quotes in the editor.'),
    (r'"[^"]*\\', "Put text that holds a backslash in 'single quotes'."),
    (r"=\s*(?i:true|false|yes|no|on|off)\s*(#|$)", "Write true or false, in lower case."),
    (r"=\s*\d+,\d+", "Write numbers with a point, as in 0.8."),
    (r"^\s*(;|//)", "Begin a comment with #."),
    (r"^\s*\[", "Write a table's name in [square brackets], once in the file."),
    (r"", 'Write each setting once, as name = value, with text in "quotes".'),
)


@dataclass(frozen=True)
class Fault:
    cause: str
    cure: str


def explain(faults: list[Fault], path: Path) -> Misconfigured:
    shown = faults[:MAX_FAULTS_SHOWN]
    cause = " ".join(fault.cause for fault in shown)
    if more := len(faults) - len(shown):
        cause += f" There are {more} more mistakes." if more > 1 else " There is one more mistake."
    return Misconfigured(f"{path}: {cause}", " ".join(dict.fromkeys(fault.cure for fault in shown)))


def explain_syntax(error: TOMLDecodeError, text: str, path: Path) -> Misconfigured:
    lines = text.split("\n")
    reason, _, place = str(error).rpartition(" (at ")
    found = re.match(r"line (\d+)", place)
    number = int(found[1]) if found else text.rstrip().count("\n") + 1
    cure = next(cure for sign, cure in SYNTAX_CURES if re.search(sign, lines[number - 1][:500]))
    return Misconfigured(f"{path}: line {number} is not valid TOML ({reason[:80]}).", cure)


def faults_of(
    error: ValidationError, model: type[Section], values: object, table: Key, root: type[Section]
) -> Iterator[Fault]:
    """One for each key, though pydantic has one for each alternative that a key allows."""
    by_key: dict[Key, ErrorDetails] = {}
    for detail in error.errors():
        path = _written_path(detail, values)
        if path not in by_key or _shape(by_key[path]):
            by_key[path] = detail
    containers = {path[:length] for path in by_key for length in range(len(path))}
    for path, detail in by_key.items():
        # A list whose items were all refused is also called too short, which would mislead.
        if path not in containers:
            yield _fault(detail, model, table, path, root)


def _written_path(detail: ErrorDetails, values: Any) -> Key:
    """The error's place, without the steps that pydantic adds for unions."""
    path = []
    for step in detail["loc"]:
        try:
            values = values[step]
        except (LookupError, TypeError):
            if detail["type"] != "missing" or step != detail["loc"][-1]:
                continue
        path.append(step)
    return tuple(path)


def _fault(detail: ErrorDetails, model: type[Section], table: Key, path: Key, root: type[Section]) -> Fault:
    key = _dotted(*table, *path)
    names = [step for step in path if isinstance(step, str)]
    for name in names[:-1]:
        if name in model.model_fields:
            model = nested_section(model.model_fields[name]) or model
    field = model.model_fields.get(names[-1]) if names else None
    meaning = f" ({field.description})" if field and field.description else ""
    if detail["type"] == "extra_forbidden":
        return Fault(f"{key} is not a setting.", _suggestion(names[-1], model, (*table, *path[:-1]), root))
    if detail["type"] == "missing":
        return Fault(f"{key} is missing.", f"Add it{meaning}.")
    message = detail["msg"].rstrip(".")
    if shape := _shape(detail):
        cause = f"{key} should be {shape}."
    elif should := re.match(r"\w+ (should .*)", message):
        cause = f"{key} {should[1]}."
    else:
        cause = f"{key}: {message.removeprefix('Value error, ')}" + ("" if message.endswith("?") else ".")
    return Fault(cause, f"Correct {key}{meaning}.")


def _shape(detail: ErrorDetails) -> str | None:
    kind, _, failure = detail["type"].partition("_")
    return SHAPES.get(kind) if failure in ("type", "parsing", "from_float") else None


def _suggestion(name: str, model: type[Section], table: Key, root: type[Section]) -> str:
    known = list(model.model_fields)
    if not table:
        known += [*registry.NAMES, "version"]
    elif table[0] in registry.NAMES and not any(isinstance(step, str) for step in table[1:]):
        known.append("enabled")
    wanted = name.lower()[:40]
    if close := get_close_matches(wanted, known, n=1, cutoff=0.7):
        return f"Did you mean {_dotted(*table, close[0])}?"
    for section, field in root.model_fields.items():  # the right name under the wrong table
        if (inner := nested_section(field)) and wanted in inner.model_fields:
            return f"Did you mean {section}.{wanted}? Put it under [{section}]."
    return f"Remove it, or use one of {', '.join(known)}."


def _dotted(*steps: str | int) -> str:
    """Lists count from 1, as people do."""
    return "".join(f"[{step + 1}]" if isinstance(step, int) else f".{step[:40]}" for step in steps)[1:]
