"""Folders, zip archives and encodings."""

import lzma
import re
import stat
import zipfile
import zlib
from itertools import islice
from json import detect_encoding
from pathlib import Path, PureWindowsPath

from versecue.engine.problems import Problem
from versecue.engine.textfile import read_bytes

LIMIT_MB = 128  # for a file, and for all that is in a zip
MOST_FILES = 3000
GET_IT_AGAIN = "Download or copy it again."
_DECLARED = re.compile(rb"""<\?xml[^>]*encoding=["']([\w-]+)|\\ide +([\w-]+)""")


def files_under(folder: Path) -> list[Path]:
    paths = list(islice(folder.rglob("*"), MOST_FILES + 1))
    if len(paths) > MOST_FILES:
        raise Problem(f"{folder} holds more than {MOST_FILES} files.", "Name the Bible's own folder or file.")
    return sorted(path for path in paths if path.is_file() and not path.name.startswith("."))


def unzip(path: Path, folder: Path) -> None:
    try:
        with zipfile.ZipFile(path) as archive:
            members = archive.infolist()
            # zipfile never yields more than the size that a member states.
            if len(members) > MOST_FILES or sum(each.file_size for each in members) > LIMIT_MB * 2**20:
                cause = f"{path.name} is too large: it unpacks to over {LIMIT_MB} MB or {MOST_FILES} files."
                raise Problem(cause, "Unpack it yourself, and add only the Bible that you want.")
            for member in members:
                _check(member, path)
                member.filename = member.filename.replace("\\", "/")  # as old Windows tools write it
            archive.extractall(folder, members)
    except (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, ValueError) as error:
        raise Problem(f"{path.name} is a zip file that is cut short or damaged.", GET_IT_AGAIN) from error
    except NotImplementedError as error:
        cause = f"{path.name} is packed in a way that VerseCue cannot unpack."
        raise Problem(cause, "Unpack it yourself, and add the folder.") from error


def _check(member: zipfile.ZipInfo, archive: Path) -> None:
    name = PureWindowsPath(member.filename)  # which knows both kinds of slash, and drives
    if name.anchor or ".." in name.parts or stat.S_ISLNK(member.external_attr >> 16):
        cause = f"{archive.name} is unsafe: {member.filename[:80]!r} leads outside its folder."
        raise Problem(cause, "Get the Bible from its publisher.")
    if member.flag_bits & 1:
        raise Problem(f"{archive.name} is encrypted.", "Unpack it with its password, and add the folder.")


def opening(path: Path) -> str:
    """Enough of a file to tell its format, whatever its encoding."""
    with path.open("rb") as file:
        data = file.read(4096)
    return data.decode(detect_encoding(data), "replace").lstrip()


def decode(path: Path) -> str:
    """Unicode, or else the encoding that the file states. A guess could put nonsense on the screen."""
    data = read_bytes(path, LIMIT_MB)
    if data.endswith(bytes(4)):  # a download that reserved its space, and never filled it
        raise Problem(f"{path.name} is cut short: its end is blank.", GET_IT_AGAIN)
    encodings: list[str] = [detect_encoding(data)]
    if stated := _DECLARED.search(data[:1024]):
        name = (stated[1] or stated[2]).decode().lower()
        encodings.append("cp1252" if name in ("iso-8859-1", "latin1", "latin-1") else name)
    at = 0
    for encoding in encodings:
        try:
            return data.decode(encoding).lstrip()
        except UnicodeDecodeError as error:
            at = at or error.start
        except (LookupError, UnicodeError):
            continue
    if at >= len(data) - 6:
        raise Problem(f"{path.name} is cut short, in the middle of a letter.", GET_IT_AGAIN)
    line = data.count(b"\n", 0, at) + 1
    cause = f"{path.name} has the wrong encoding: line {line} is not UTF-8, nor any that the file states."
    raise Problem(cause, "Open it in a text editor, and save it as UTF-8.")
