"""Against a small hub on loopback, through the hub's real client."""

import hashlib
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from huggingface_hub import constants

from versecue.engine import downloads
from versecue.engine.problems import Misconfigured, Unavailable

WEIGHTS = bytes(range(256)) * 4096


class Files(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.answer()

    def do_GET(self):
        body = self.answer()[: self.server.cut_at]
        self.server.sent += len(body)  # first, since the client may be done before the write returns
        self.wfile.write(body)

    def answer(self):
        asked = self.headers["Range"] if self.server.ranges else None
        body = self.server.body[int(asked[len("bytes=") : -1]) if asked else 0 :]
        self.send_response(404 if not self.path.endswith("model.bin") else 206 if asked else 200)
        self.send_header("ETag", f'"{hashlib.sha256(WEIGHTS).hexdigest()}"')
        self.send_header("X-Repo-Commit", "0" * 40)
        self.send_header("Content-Length", len(body))
        self.end_headers()
        return body

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(tmp_path, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Files) as server:
        server.body, server.cut_at, server.ranges, server.sent = WEIGHTS, None, True, 0
        url = f"http://127.0.0.1:{server.server_port}/{{repo_id}}/resolve/{{revision}}/{{filename}}"
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", url)
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr(downloads, "user_cache_path", lambda *_, **__: tmp_path)
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def fetched(*progress):
    return (downloads.fetch("some/model", ["model.bin"], *progress) / "model.bin").read_bytes()


def test_a_file_is_fetched_once_with_progress(hub):
    steps = []
    assert fetched(lambda _, done, total: steps.append(done / total)) == WEIGHTS
    assert steps == [0.25, 0.5, 0.75, 1]
    assert fetched() == WEIGHTS
    assert hub.sent == len(WEIGHTS)


@pytest.mark.parametrize(("ranges", "times_sent"), [(True, 1), (False, 1.5)])
def test_an_interrupted_download_goes_on_where_it_stopped(hub, ranges, times_sent):
    hub.cut_at, hub.ranges = len(WEIGHTS) // 2, ranges
    with pytest.raises(Unavailable, match="versecue prepare"):
        fetched()
    hub.cut_at = None
    assert fetched() == WEIGHTS
    assert hub.sent == times_sent * len(WEIGHTS)


def test_a_damaged_download_is_not_kept(hub):
    hub.body = WEIGHTS[::-1]
    with pytest.raises(Unavailable, match="damaged"):
        fetched()
    hub.body = WEIGHTS
    assert fetched() == WEIGHTS


@pytest.mark.parametrize(
    ("repo", "name", "cause"),
    [
        ("some/model", "other.bin", "does not offer other.bin"),
        ("/no/such/folder", "model.bin", "neither a folder nor"),
        ("some/model", "../model.bin", "not a file inside"),
    ],
)
def test_what_cannot_be_had_is_named(hub, repo, name, cause):
    with pytest.raises(Misconfigured, match=cause):
        downloads.fetch(repo, [name])
