"""Text files that another program reads while we replace them."""

import asyncio
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

from versecue.engine.problems import Unavailable
from versecue.integrations.common.peer import TIMEOUT_S


async def write_files(folder: Path, texts: Mapping[str, str]) -> None:
    """Make the files hold these texts. One that already does is left untouched."""
    try:
        async with asyncio.timeout(TIMEOUT_S):
            await asyncio.get_running_loop().run_in_executor(_writer(folder), _write, folder, texts)
    except OSError as error:
        raise Unavailable(
            f"Cannot write the text files in {folder}: {error.strerror or 'it does not answer'}.",
            "Check that the folder exists, is connected, has room and may be written to.",
        ) from error


@cache
def _writer(folder: Path) -> ThreadPoolExecutor:
    """One thread a folder: a stalled share cannot reorder the writes, or use up the daemon's threads."""
    return ThreadPoolExecutor(1, thread_name_prefix="text-files")


def _write(folder: Path, texts: Mapping[str, str]) -> None:
    folder.mkdir(exist_ok=True)  # not its parents: they may be a share that is not mounted yet
    drafts: dict[Path, Path] = {}
    try:
        for name, text in texts.items():
            path, data = folder / name, text.encode()
            if not (path.is_file() and path.read_bytes() == data):
                drafts[path] = folder / f".{name}.new"
                drafts[path].write_bytes(data)
        # Last, so that a full disk never pairs a verse with an old reference.
        for path, draft in drafts.items():
            draft.replace(path)
    finally:
        for draft in drafts.values():
            draft.unlink(missing_ok=True)
