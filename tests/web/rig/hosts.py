"""Stand-ins on loopback for what a server reaches out to: a language model, and a package index."""

import functools
import json
import queue
import ssl
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

Part = str | threading.Event


class Host(ThreadingHTTPServer):
    def start(self) -> None:
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def stop(self) -> None:
        self.shutdown()
        self.server_close()


class Completions(BaseHTTPRequestHandler):
    server: "Model"

    def do_POST(self) -> None:
        self.rfile.read(int(self.headers["content-length"]))
        if self.server.replies.empty():
            self.send_response(400)
            self.end_headers()
            self.wfile.write(b'{"error": {"message": "no reply is queued"}}')
            return
        self.send_response(200)
        self.send_header("content-type", "text/event-stream")
        self.end_headers()
        for part in self.server.replies.get():
            if isinstance(part, str):
                self.send_choice({"delta": {"content": part}})
            else:
                part.wait(60)
        self.send_choice({"delta": {}, "finish_reason": "stop"})
        self.wfile.write(b"data: [DONE]\n\n")

    def send_choice(self, choice: dict[str, Any]) -> None:
        self.wfile.write(f"data: {json.dumps({'choices': [choice]})}\n\n".encode())

    def log_message(self, format: str, *args: Any) -> None:
        pass


class Model(Host):
    """Streams the replies that a test has queued, and refuses when there is none."""

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), Completions)
        self.replies: queue.Queue[tuple[Part, ...]] = queue.Queue()
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.start()

    def will_say(self, *parts: Part) -> None:
        """The stream waits at an event until it is set."""
        self.replies.put(parts)


class Site(Host):
    """Serves a folder over https, with a certificate of its own."""

    def __init__(self, home: Path) -> None:
        self.folder, self.certificate, key = home / "site", home / "site.pem", home / "site.key"
        super().__init__(("127.0.0.1", 0), functools.partial(SimpleHTTPRequestHandler, directory=str(self.folder)))
        request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 -subj /CN=site"
        extensions = "-addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=critical,CA:FALSE"
        files = ["-keyout", str(key), "-out", str(self.certificate)]
        subprocess.run([*request.split(), *extensions.split(), *files], check=True, capture_output=True)
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(self.certificate, key)
        self.socket = context.wrap_socket(self.socket, server_side=True)
        self.url = f"https://127.0.0.1:{self.server_port}"
        self.start()
