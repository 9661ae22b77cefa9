"""Each example client plays against a real server."""

import contextlib
import json
import os
import re
import socket
import socketserver
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"
OPENING = "A moth the size of a dinner plate"


def run(*command, said=None, **variables):
    environment = os.environ | {name: str(value) for name, value in variables.items()}
    ran = subprocess.run(command, check=False, input=said, env=environment, capture_output=True, text=True, timeout=120)
    assert ran.returncode == 0, ran.stdout + ran.stderr
    return ran.stdout


@contextlib.contextmanager
def serving(kind, handler):
    with kind(("127.0.0.1", 0), handler) as server:
        server.daemon_threads = True
        threading.Thread(target=server.serve_forever).start()
        try:
            yield f"127.0.0.1:{server.server_address[1]}"
        finally:
            server.shutdown()


def scripted_model(asked):
    class Model(BaseHTTPRequestHandler):
        def do_POST(self):
            asked.append(json.loads(self.rfile.read(int(self.headers["content-length"])))["messages"])
            reply = f'Reply number {len(asked)}. [story: flag="kindness" add="1"]'
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps({"choices": [{"message": {"content": reply}}]}).encode())

    return serving(ThreadingHTTPServer, Model)


def losing_one_answer(server, holding, lost):
    """A proxy that cuts the connection in place of the first answer with these bytes."""
    host, port = server.split(":")

    def pump(source, sink, may_lose):
        with contextlib.suppress(OSError):
            while data := source.recv(65536):
                if may_lose and holding in data and not lost:
                    lost.append(data)
                    break
                sink.sendall(data)
            sink.shutdown(socket.SHUT_RDWR)

    class Proxy(socketserver.BaseRequestHandler):
        def handle(self):
            with socket.create_connection((host, int(port))) as upstream:
                threading.Thread(target=pump, args=(self.request, upstream, False), daemon=True).start()
                pump(upstream, self.request, True)

    return serving(socketserver.ThreadingTCPServer, Proxy)


@pytest.fixture(scope="module")
def python_client(tmp_path_factory):
    folder = tmp_path_factory.mktemp("python")
    run(EXAMPLES / "python/generate.sh", folder)
    return folder


def test_the_python_example_is_well_typed(python_client):
    options = ["--strict", "--follow-imports=silent", "--cache-dir=/dev/null"]
    run("mypy", *options, EXAMPLES / "python/play.py", MYPYPATH=python_client)


def test_python_plays_with_its_own_model_and_a_lost_answer_applies_once(server, python_client):
    asked, lost = [], []
    with scripted_model(asked) as model, losing_one_answer(server, b"Reply number 1", lost) as proxy:
        play = [sys.executable, EXAMPLES / "python/play.py", proxy, f"http://{model}/v1", "scripted"]
        told = run(*play, said="I wave.\nI wave again.\n", PYTHONPATH=python_client)
    assert lost and len(asked) == 2
    assert OPENING in told and "[2] Reply number 2." in told
    assert asked[0][0] == asked[1][0]
    assert 'set="kindness=1"' in asked[1][2]["content"]


def test_ruby_shows_a_check_among_the_segments(server, tmp_path):
    run(EXAMPLES / "ruby/generate.sh", tmp_path)
    told = run("ruby", "-w", "-I", tmp_path, EXAMPLES / "ruby/play.rb", server)
    assert f"> {OPENING}" in told and re.search(r"Wren rolls \d+: \w*(success|failure)", told)


def test_javascript_reads_a_stream(server):
    told = run("node", EXAMPLES / "javascript/play.mjs", f"http://{server}")
    assert OPENING in told and "not a model" in told and "Turn 1 is stored." in told


def test_grpcurl_plays_by_reflection(server):
    assert "You are late.\nNow at Wick Hall." in run(EXAMPLES / "grpcurl/play.sh", server)
