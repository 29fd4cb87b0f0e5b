"""The ways to start the app: offline, installed, on own files, behind a proxy, and again."""

import contextlib
import re
import shutil
import subprocess
import sys
import sysconfig
import time
import zipfile

import psutil
import pytest
from browser.charting import show_view
from browser.driving import (
    Server,
    choose,
    drawn_ids,
    free_port,
    open_page,
    settle,
    wait_until_healthy,
)
from playwright.sync_api import expect
from support import BERT, GPT2, ROOT
from websockets import ConnectionClosed
from websockets.sync.client import connect

from tokenizer_lib import load

COMMAND = [sys.executable, "-m", "tokenizer_lib"]


def test_listens_on_loopback_only_and_logs_no_text(server, visit):
    page = visit(text="a private word")
    expect(page.get_by_test_id("token-count")).to_have_text("3")
    sockets = psutil.Process(server.process.pid).net_connections()
    assert {each.laddr.ip for each in sockets if each.status == "LISTEN"} == {"127.0.0.1"}
    assert "private" not in server.log


def test_with_no_network_and_no_cache_it_opens_on_builtin_and_says_why(new_page, tmp_path):
    closed = f"http://127.0.0.1:{free_port()}"
    with Server(env={"HF_HUB_CACHE": str(tmp_path), "HF_ENDPOINT": closed}) as offline:
        page = new_page(f"{offline.url}/?text=Hello")
        expect(page.get_by_text("built-in demo tokenizer instead")).to_contain_text(
            "cannot be reached"
        )
        expect(page.get_by_role("combobox", name="Tokenizer")).to_have_value(
            re.compile("^Built-in")
        )
        settle(page)
        assert drawn_ids(page) == load("builtin").encode("Hello").ids
        asked = new_page(f"{offline.url}/?tokenizer={BERT}")
        expect(asked.get_by_role("alert")).to_contain_text("cannot be downloaded")
        expect(asked.get_by_test_id("token")).to_have_count(0)
        # The tab fetches the views ahead, which would fail if the server went first.
        asked.wait_for_load_state("networkidle")


def test_a_wheel_runs_from_any_folder_and_follows_the_files_it_was_given(new_page, tmp_path):
    subprocess.run([sys.executable, "-m", "build", "--wheel", "-o", tmp_path, ROOT], check=True)
    (wheel,) = tmp_path.glob("*.whl")
    assert not [name for name in zipfile.ZipFile(wheel).namelist() if "secrets" in name]
    home = tmp_path / "environment"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", home], check=True)
    python = home / "bin" / "python"
    subprocess.run(
        [sys.executable, "-m", "pip", "--python", python, "install", "--no-deps", wheel], check=True
    )
    # The dependencies are borrowed; the checkout, which only a .pth file names, is not.
    (next(home.glob("lib/*/site-packages")) / "borrowed.pth").write_text(
        sysconfig.get_path("purelib")
    )
    vocabulary = tmp_path / "mine" / "vocab.txt"
    vocabulary.parent.mkdir()
    vocabulary.write_text("[PAD]\n[UNK]\n[CLS]\n[SEP]\n[MASK]\na\n")
    with Server([home / "bin" / "tokenizer-playground", "./mine"], cwd=tmp_path) as installed:
        page = new_page(f"{installed.url}/?text=a+b")
        expect(page.locator(".pane .ids .t")).to_have_text(["2", "5", "1", "3"])
        vocabulary.write_text(vocabulary.read_text() + "b\n")
        expect(page.locator(".pane .ids .t")).to_have_text(["2", "5", "6", "3"])


def test_the_tab_comes_back_with_its_text_after_a_restart(new_page):
    restarted = Server()
    with restarted:
        page = new_page(f"{restarted.url}/?tokenizer=bytes&text=")
        settle(page)
        page.get_by_test_id("text-input").press_sequentially("ab")
        expect(page.get_by_test_id("token-count")).to_have_text("2")
    expect(page.get_by_text("Reconnecting")).to_be_visible()
    page.keyboard.type("c")
    with restarted:
        expect(page.locator(".pane .ids .t")).to_have_text(["97", "98", "99"], timeout=90_000)
        expect(page.get_by_test_id("text-input")).to_have_value("abc")


def test_an_open_tab_takes_the_tokenizer_that_a_new_command_names(new_page):
    server = Server([*COMMAND, "bytes"])
    with server:
        page = new_page(f"{server.url}/?text=é")
        expect(page.locator(".pane .ids .t")).to_have_text(["195", "169"])
    server.command = [*COMMAND, "chars"]
    with server:
        expect(page.locator(".pane .ids .t")).to_have_text(["233"], timeout=90_000)


def test_a_visitor_is_freed_after_leaving(new_page):
    def is_known():
        with connect(f"ws://127.0.0.1:{brief.port}/_playground/live", origin=brief.url) as socket:
            socket.send(hello)
            with contextlib.suppress(ConnectionClosed):
                return bool(socket.recv())
        return False

    with Server(
        [*COMMAND, "bytes"], env={"STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL": "2"}
    ) as brief:
        page, sent = new_page("about:blank"), []
        page.on(
            "websocket", lambda socket: socket.on("framesent", lambda frame: sent.append(frame))
        )
        page.goto(brief.url)
        settle(page)
        hello = next(frame for frame in sent if isinstance(frame, str) and "handle" in frame)
        assert is_known()
        page.close()
        assert any(time.sleep(2) or not is_known() for _ in range(15))


def test_behind_nginx_as_the_docs_set_it_up(new_page, tmp_path):
    nginx = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
    if not nginx:
        pytest.skip("needs nginx")
    location = (ROOT / "docs" / "serving.md").read_text().split("```nginx")[1].split("```")[0]
    port = free_port()
    arguments = ["builtin", "--base-path", "tokens", "--allow-host", "class.example"]
    with Server([*COMMAND, *arguments], base="/tokens") as behind:
        kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        (tmp_path / "nginx.conf").write_text(
            "daemon off; master_process off; pid nginx.pid; events {} http { access_log off; "
            + "".join(f"{kind}_temp_path {tmp_path}; " for kind in kinds)
            + f"server {{ listen 127.0.0.1:{port}; "
            + location.replace("8501", str(behind.port))
            + "} }"
        )
        with subprocess.Popen([nginx, "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"]) as proxy:
            try:
                wait_until_healthy(f"http://127.0.0.1:{port}/tokens", proxy)
                page = new_page(f"http://localhost:{port}/tokens/?tokenizer=bytes&text=")
                settle(page)
                page.get_by_test_id("text-input").press_sequentially("hi")
                expect(page.locator(".pane .ids .t")).to_have_text(["104", "105"])
                page.goto(f"http://localhost:{port}/tokens/batch")
                expect(page.get_by_test_id("batch-grid")).to_contain_text("input_ids")
            finally:
                proxy.terminate()


@pytest.mark.parametrize(
    ("folder", "asked", "label"),
    [
        ("bert", "./bert", "bert"),
        ("text-model/", "text-model", "text-model/"),
        ("GPT-2", "GPT-2", "./GPT-2"),
        (GPT2, f"./{GPT2}", f"./{GPT2}"),
    ],
)
def test_a_folder_named_like_a_preset_is_kept_apart_from_it_and_watched(
    new_page, tmp_path, folder, asked, label
):
    vocabulary = tmp_path / folder / "vocab.txt"
    vocabulary.parent.mkdir(parents=True)
    vocabulary.write_text("[PAD]\n[UNK]\n[CLS]\n[SEP]\n[MASK]\na\n")
    with Server([*COMMAND, folder], cwd=tmp_path) as started:
        page = new_page(f"{started.url}/compare?tokenizer={asked}&text=aaa+b")
        unknown, rows = page.locator(".cell.unknown"), page.locator(".aligned .line").first
        expect(unknown).to_have_text(["aaa", "b"])
        choose(page, "Tokenizers", "GPT-2", exact=True)
        page.keyboard.press("Escape")
        show_view(page, "Table")
        expect(rows.locator("span")).to_have_text(
            ["Regex words", label, "GPT-2", "Characters", "Bytes"]
        )
        vocabulary.write_text(vocabulary.read_text() + "b\n")
        expect(unknown).to_have_text(["aaa"])
        open_page(page, "Tokens")
        choose(page, "Tokenizer", "Bytes")
        choose(page, "Tokenizer", folder if folder != GPT2 else asked, exact=True)
        expect(page.locator(".pane .ids .t")).to_have_text(["2", "1", "6", "3"])


@pytest.mark.parametrize("ending", ["terminate", "kill"])
def test_no_worker_outlives_the_server(new_page, ending):
    with Server([*COMMAND, "bytes"]) as started:
        page = new_page(f"{started.url}/build")
        show_view(page, "Train subwords")
        expect(page.get_by_role("status").filter(has_text="commonest pair")).to_be_visible(
            timeout=90_000
        )
        page.close()
        workers = psutil.Process(started.process.pid).children()
        assert workers
        getattr(started.process, ending)()
        deadline = time.monotonic() + 30
        while any(map(is_alive, workers)):
            assert time.monotonic() < deadline
            time.sleep(0.2)
        assert ending == "kill" or "leaked" not in started.log


def is_alive(process):
    with contextlib.suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False
