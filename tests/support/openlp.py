"""A real OpenLP on a virtual display, with a Bible of a few verses and its login turned on."""

import contextlib
import json
import signal
import sqlite3
import subprocess
import urllib.request

from tests.support.display import desktop, stop
from tests.support.rigs import free_port, require, wait_for

PASSWORD = "secret123"
DISPLAYS = 6  # until each has started, it accepts verses and drops them
BOOKS = {19: "Psalms", 22: "Song of Songs", 43: "John", 62: "1 John"}
VERSES = [
    (19, 1, 1, "Blessed is the man"),
    (19, 23, 1, "The LORD is my shepherd"),
    (22, 2, 1, "I am the rose of Sharon"),
    (43, 3, 16, "For God so loved the world"),
    (62, 3, 16, "Hereby perceive we the love of God"),
]


class OpenLp:
    def __init__(self, folder):
        self.port = free_port()
        self.password = PASSWORD
        self._log = folder / "home/.cache/openlp/openlp.log"
        self._token = ""
        (folder / "home/.config/OpenLP").mkdir(parents=True)
        (folder / "home/.config/OpenLP/OpenLP.conf").write_text(
            "[settings]\nversion=2\n[core]\nhas%20run%20wizard=true\napplication%20version=3.0.2\n"
            "update%20check=false\nshow%20splash=false\ndisplay%20on%20monitor=true\n"
            f"[api]\nip%20address=127.0.0.1\nport={self.port}\nwebsocket%20port={free_port()}\n"
            f"update%20check=false\nauthentication%20enabled=true\npassword={PASSWORD}\n"
            "[bibles]\nstatus=1\nprimary%20bible=KJV\n[custom]\nstatus=1\n"
        )
        _write_bible(folder / "home/.local/share/openlp/bibles/KJV.sqlite")

    def wait_until_started(self):
        wait_for(
            lambda: self._log.exists() and self._log.read_text().count("Display is initialised") >= DISPLAYS,
            240,
        )
        self._token = self.call("v2/core/login", username="openlp", password=PASSWORD)["token"]

    def call(self, path, **body):
        headers = {"Content-Type": "application/json", "Authorization": self._token}
        data = json.dumps(body).encode() if body else None
        request = urllib.request.Request(f"http://127.0.0.1:{self.port}/api/{path}", data, headers)
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(
            request, timeout=30
        ) as response:
            return json.loads(response.read() or "null")

    def on_screen(self):
        """The live slide's words; empty while the screen is blanked."""
        if self.call("poll")["results"]["blank"]:
            return ""
        return " ".join(slide["text"] for slide in self.call("v2/controller/live-item").get("slides", []))


@contextlib.contextmanager
def running_openlp():
    require("openlp")
    with desktop() as (folder, environment), (folder / "openlp.log").open("w") as log:
        openlp = OpenLp(folder)
        environment |= {"QTWEBENGINE_DISABLE_SANDBOX": "1", "QTWEBENGINE_CHROMIUM_FLAGS": "--disable-gpu"}
        process = subprocess.Popen(["openlp", "-e", "-l", "info"], env=environment, stdout=log, stderr=log)
        try:
            openlp.wait_until_started()
            openlp.quit = lambda: stop(process, signal.SIGKILL)
            yield openlp
        finally:
            stop(process, signal.SIGKILL)


def _write_bible(path):
    path.parent.mkdir(parents=True)
    metadata = {"name": "KJV", "version": "2", "language_id": "40", "copyright": "PD", "permissions": ""}
    with contextlib.closing(sqlite3.connect(path)) as bible, bible:
        bible.execute("create table metadata(key primary key, value)")
        bible.execute(
            "create table book(id int primary key, book_reference_id int, testament_reference_id int, name)"
        )
        bible.execute("create table verse(id integer primary key, book_id int, chapter int, verse int, text)")
        bible.executemany("insert into metadata values(?, ?)", metadata.items())
        books = [(number, number, 1 + (number > 39), name) for number, name in BOOKS.items()]
        bible.executemany("insert into book values(?, ?, ?, ?)", books)
        bible.executemany("insert into verse values(null, ?, ?, ?, ?)", VERSES)
