"""The overlay's themes: ours, and the user's own style sheets."""

from contextlib import suppress
from importlib.resources import files
from pathlib import Path
from urllib.parse import quote

from aiohttp import web

from versecue.engine.textfile import read_text

DEFAULT_THEME = "lower-third"
MAX_THEME_MB = 5
MEDIA = {".png", ".jpg", ".jpeg", ".webp", ".avif", ".gif", ".svg", ".woff2", ".woff", ".ttf", ".otf"}


class Themes:
    def __init__(self, users_folder: Path) -> None:
        self._folders = (Path(str(files("versecue") / "config" / "themes")), users_folder)
        self._files: dict[str, Path] = {}
        self.addresses: dict[str, str] = {}  # by theme name; an edit changes the address, so pages reload it

    def refresh(self) -> None:
        found, addresses = {}, {}
        for folder in self._folders:
            for path in _listing(folder):
                with suppress(OSError):  # it went while we were looking
                    if path.suffix.lower() == ".css":
                        address = f"/themes/{quote(path.name, errors='replace')}?v={path.stat().st_mtime_ns}"
                        addresses[path.stem.lower()] = address
                    found[path.name.lower()] = path
        self._files, self.addresses = found, addresses

    async def send(self, request: web.Request) -> web.StreamResponse:
        """Only what the folders were seen to hold: the request never becomes a path."""
        path = self._files.get(request.match_info["name"].lower())
        if path is None:
            raise web.HTTPNotFound
        if path.suffix.lower() == ".css":
            return web.Response(text=read_text(path, MAX_THEME_MB), content_type="text/css")
        return web.FileResponse(path)


def _listing(folder: Path) -> list[Path]:
    try:
        paths = sorted(folder.iterdir())
        return [
            path
            for path in paths
            if path.suffix.lower() in {".css", *MEDIA} and not path.name.startswith(".") and path.is_file()
        ]
    except OSError:
        return []
