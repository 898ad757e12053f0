"""Model files from the Hugging Face hub. They are fetched once; after that nothing needs the internet."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from versecue.engine.problems import Misconfigured, Unavailable
from versecue.engine.progress import Progress, silent

CHUNK_BYTES = 1 << 18
_REPO = re.compile(r"\w[\w.-]*(/\w[\w.-]*)?")


class NoSuchFile(Misconfigured):
    """The hub answered, and does not offer that file."""


def folder_of(repo: str) -> Path:
    """Where the files of `repo` are kept, whether or not they have been fetched."""
    if not _REPO.fullmatch(repo):
        raise Misconfigured(
            f'"{repo}" is neither a folder nor a Hugging Face id.',
            'Set the model to a folder that exists, or to an id of the form "owner/name".',
        )
    return user_cache_path("versecue", appauthor=False) / "downloads" / repo.replace("/", "--")


def fetch(repo: str, filenames: Sequence[str], progress: Progress = silent) -> Path:
    """The folder that holds these files of `repo`. An interrupted download goes on where it stopped."""
    folder = folder_of(repo)
    for name in filenames:
        target = folder / name
        if Path(name).is_absolute() or ".." in Path(name).parts:
            raise Misconfigured(f'"{name}" is not a file inside {repo}.', "Correct the name in the settings.")
        if target.is_file():
            continue
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(folder / ".lock"):
                if not target.is_file():
                    _download(repo, name, target, progress)
        except OSError as error:
            raise Unavailable(
                f"{repo} could not be saved in {folder}: {error.strerror}.",
                "Free some disk space, or make that folder writable.",
            ) from error
    return folder


def _download(repo: str, name: str, target: Path, progress: Progress) -> None:
    # The hub's own downloader starts again after an interruption, which a slow line may never outrun.
    from huggingface_hub import constants, get_hf_file_metadata, hf_hub_url

    url = hf_hub_url(repo, name)
    with _explained(repo, name):
        about = get_hf_file_metadata(url, timeout=constants.HF_HUB_DOWNLOAD_TIMEOUT)
    version, size = re.sub(r"\W", "", about.etag or ""), about.size or 0
    partial = target.with_name(f"{target.name}.{version[:16]}.part")
    with partial.open("ab") as file:
        if not size or file.tell() < size:
            for offset, chunk in _chunks(repo, name, url, file.tell()):
                file.truncate(offset)  # a server may ignore the range and begin again
                file.write(chunk)
                file.flush()
                progress(f"Downloading {repo}/{name}", offset + len(chunk), size)
    if not _is_whole(partial, size, version):
        partial.unlink()
        raise Unavailable(f"{name} of {repo} arrived damaged.", "Run `versecue prepare` to fetch it again.")
    partial.replace(target)


def _chunks(repo: str, name: str, url: str, start: int) -> Iterator[tuple[int, bytes]]:
    """Pieces of the file, each with its place in it."""
    from huggingface_hub import constants, get_session
    from huggingface_hub.utils import build_hf_headers  # type: ignore[attr-defined]

    headers = {**build_hf_headers(), "Accept-Encoding": "identity"}
    if start:
        headers["Range"] = f"bytes={start}-"
    timeout = constants.HF_HUB_DOWNLOAD_TIMEOUT
    with (
        _explained(repo, name),
        get_session().stream("GET", url, headers=headers, timeout=timeout, follow_redirects=True) as reply,
    ):
        reply.raise_for_status()
        offset = start if reply.status_code == 206 else 0
        for chunk in reply.iter_bytes(CHUNK_BYTES):
            yield offset, chunk
            offset += len(chunk)


def _is_whole(path: Path, size: int, version: str) -> bool:
    if size and path.stat().st_size != size:
        return False
    if len(version) != 64:  # only large files are tagged with their SHA-256
        return True
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest() == version


@contextmanager
def _explained(repo: str, name: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # the hub's client has changed its HTTP library, and so its errors, twice
        if getattr(getattr(error, "response", None), "status_code", None) in (401, 403, 404):
            raise NoSuchFile(
                f"Hugging Face does not offer {name} of {repo}.",
                "Check the model's name in the settings, or set it to a folder that holds the model.",
            ) from error
        raise Unavailable(
            f"{repo} could not be downloaded from Hugging Face ({str(error) or type(error).__name__}).",
            "Connect to the internet and run `versecue prepare`; it goes on where it stopped.",
        ) from error
