"""Fetches a Bible that is named by a URL, or by its id at eBible.org."""

import os
import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from http.client import HTTPException
from pathlib import Path
from urllib.error import HTTPError
from urllib.parse import quote, unquote, urlsplit
from urllib.request import Request, urlopen

from versecue.engine.bible.importing.files import LIMIT_MB
from versecue.engine.problems import Problem
from versecue.engine.progress import Progress

EBIBLE = "https://ebible.org/Scriptures"
PATIENCE_S = 20


@contextmanager
def local_copy(source: str, progress: Progress) -> Iterator[Path]:
    """A path is given back as it is. A download lasts as long as the context."""
    cure = "Check the address."
    if source.lower().startswith("ebible:"):
        id = source.partition(":")[2]
        cure = f"Find the Bible's id at {EBIBLE}/. That of the Berean Standard Bible is engbsb."
        if not re.fullmatch(r"[A-Za-z0-9_-]+", id):
            raise Problem(f'"{id}" is not an eBible.org id.', cure)
        source = f"{EBIBLE}/{id}_usfm.zip"
    if not source.lower().startswith(("http://", "https://")):
        yield Path(os.path.expanduser(source))
        return
    with tempfile.TemporaryDirectory(prefix="versecue-") as folder:
        try:
            name = re.sub(r"[^\w. -]", "_", unquote(urlsplit(source).path.rpartition("/")[2])).strip(". ")
            path = Path(folder, name[-60:] or "download")
            _download(source, path, progress)
        except HTTPError as error:
            raise Problem(f"{source} answered {error.code} {error.reason}.", cure) from error
        except (OSError, HTTPException, ValueError) as error:
            cause = f"Cannot download {source}: {getattr(error, 'reason', error)}."
            raise Problem(
                cause, "Check the connection, or download it elsewhere and add the file."
            ) from error
        yield path


def _download(url: str, path: Path, progress: Progress) -> None:
    request = Request(quote(url, safe="%/:=&?~#+!$,;'@()*[]"), headers={"User-Agent": "VerseCue"})
    with urlopen(request, timeout=PATIENCE_S) as response, path.open("wb") as file:
        total = int(response.headers.get("Content-Length") or 0)
        while max(total, file.tell()) <= LIMIT_MB * 2**20:
            if not (chunk := response.read(2**16)):
                if file.tell() < total:
                    raise Problem(f"The download of {url} was cut short.", "Try again.")
                return
            file.write(chunk)
            progress("Downloading", file.tell(), total)
    raise Problem(f"{url} is larger than {LIMIT_MB} MB.", "Check that it is the address of one Bible.")
