"""Downloads, against a stand-in Hub on loopback."""

import hashlib
import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import huggingface_hub
import pytest
from huggingface_hub import constants

from tokenizer_lib import PlaygroundError, hub
from tokenizer_lib.loading import is_offline_ready, open_tokenizer
from tokenizer_lib.paths import ASSETS
from tokenizer_lib.recipes import Recipe

COMMIT = "a" * 40
FILES = {file.name: file.read_bytes() for file in (ASSETS / "builtin").glob("*.json")}
REFUSALS = {"gated": (403, "GatedRepo"), "gpt3": (404, "RepoNotFound"), "busy": (503, "")}


class Hub(BaseHTTPRequestHandler):
    """Behaves as the model's name says."""

    def do_GET(self):
        self.server.seen.append((self.path, self.headers.get("Authorization")))
        path = self.path.partition("?")[0]
        model = path.removeprefix("/api/models").split("/")[2]
        is_file = "/resolve/" in path
        if model == "silent":
            time.sleep(3)
        elif "nope" in path:
            self.answer(404, b"{}", {"X-Error-Code": "RevisionNotFound"})
        elif model in REFUSALS and (is_file or model != "gated"):
            self.answer(REFUSALS[model][0], b"{}", {"X-Error-Code": REFUSALS[model][1]})
        elif not is_file:
            siblings = [{"rfilename": name, "size": len(data)} for name, data in FILES.items()]
            self.answer(
                200, json.dumps({"id": model, "sha": COMMIT, "siblings": siblings}).encode(), {}
            )
        else:
            data = FILES[path.rpartition("/")[2]]
            headers = {"X-Repo-Commit": COMMIT, "ETag": hashlib.sha1(data).hexdigest()}
            self.answer(200, data, headers, breaks=self.server.breaks)

    do_HEAD = do_GET

    def answer(self, status, body, headers, breaks=False):
        self.send_response(status)
        for name, value in (headers | {"Content-Length": len(body)}).items():
            self.send_header(name, value)
        self.end_headers()
        if self.command == "GET":
            time.sleep(0.15)
            self.wfile.write(b"" if breaks else body)

    def log_message(self, *_):
        pass


@pytest.fixture
def stand_in(tmp_path, monkeypatch):
    server = ThreadingHTTPServer(("127.0.0.1", 0), Hub)
    server.seen, server.breaks = [], False
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    address = f"http://127.0.0.1:{server.server_port}"
    monkeypatch.setenv("HF_TOKEN", "hf_made_up")
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr(constants, "ENDPOINT", address)
    template = address + "/{repo_id}/resolve/{revision}/{filename}"
    monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
    monkeypatch.setattr(huggingface_hub, "model_info", huggingface_hub.HfApi(address).model_info)
    monkeypatch.setattr(hub, "CONNECT_SECONDS", 2)
    monkeypatch.setattr(hub, "STALLED_DOWNLOAD_SECONDS", 2)
    monkeypatch.setattr(hub, "_silent_since", float("-inf"))
    yield server
    server.shutdown()


def test_a_download_shows_progress_and_is_then_cached(stand_in):
    progress = []
    assert not is_offline_ready("someone/fine")
    hub.snapshot("someone/fine", lambda state: progress.append(state.name))
    assert "someone/fine: tokenizer.json" in progress
    stand_in.seen.clear()
    assert is_offline_ready("someone/fine")
    assert hub.snapshot("someone/fine").name == COMMIT
    assert not stand_in.seen


@pytest.mark.parametrize(
    ("spec", "code", "message"),
    [
        ("someone/gated", "gated", "is gated. Accept its terms"),
        ("openai-community/gpt3", "not-found", "Did you mean openai-community/gpt2?"),
        ("someone/fine@nope", "not-found", 'no branch, tag or commit "nope"'),
        ("someone/busy", "unreachable", "HTTP 503"),
        ("someone/silent", "unreachable", "did not answer for 2 seconds"),
    ],
)
def test_each_failure_has_its_own_message(stand_in, spec, code, message):
    with pytest.raises(PlaygroundError, match=message) as failure:
        open_tokenizer(Recipe(spec))
    assert failure.value.code == code


def test_a_download_that_breaks_off_is_not_taken_for_whole(stand_in):
    stand_in.breaks = True
    with pytest.raises(PlaygroundError, match="cannot be downloaded"):
        hub.snapshot("someone/flaky")
    assert not is_offline_ready("someone/flaky")
    stand_in.breaks = False
    time.sleep(1.5)
    assert (hub.snapshot("someone/flaky") / "tokenizer.json").read_bytes() == FILES[
        "tokenizer.json"
    ]


@pytest.mark.parametrize("lends", [True, False])
def test_the_owners_token_is_sent_only_when_lent(stand_in, monkeypatch, lends):
    monkeypatch.setattr(hub, "lend_token", lends)
    hub.snapshot("someone/fine")
    assert {header for _, header in stand_in.seen} == {"Bearer hf_made_up" if lends else None}
