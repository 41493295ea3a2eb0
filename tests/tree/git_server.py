"""`git http-backend` on loopback, behind a password."""

import base64
import os
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

TOKEN = "token-of-the-job"


def basic(token):
    return "basic " + base64.b64encode(f"x-access-token:{token}".encode()).decode()


class GitServer(ThreadingHTTPServer):
    """Serves the repositories in a folder."""

    def __init__(self, folder):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.folder = folder
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.token = TOKEN  # None lets everyone in.
        self.moved_to = None
        self.failure = None  # A status that every request gets.
        self.authorizations = []  # For each request, all such headers.
        self.bytes_sent = 0
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        given = self.headers.get_all("Authorization", [])
        self.server.authorizations.append(given)
        if self.server.failure:
            self._answer(self.server.failure)
        elif self.server.moved_to:
            self._answer(302, [("Location", self.server.moved_to + self.path)])
        elif self.server.token and [v[5:] for v in given] != [basic(self.server.token)[5:]]:
            self._answer(401)
        else:
            self._pass_to_git(body)

    do_POST = do_GET

    def _pass_to_git(self, body):
        path, _, query = self.path.partition("?")
        variables = {
            "GIT_PROJECT_ROOT": str(self.server.folder),
            "GIT_HTTP_EXPORT_ALL": "1",
            "GIT_PROTOCOL": self.headers.get("Git-Protocol", ""),
            "REQUEST_METHOD": self.command,
            "PATH_INFO": path,
            "QUERY_STRING": query,
            "CONTENT_TYPE": self.headers.get("Content-Type", ""),
            "HTTP_CONTENT_ENCODING": self.headers.get("Content-Encoding", ""),
        }
        command = ["git", "http-backend"]
        done = subprocess.run(command, env=os.environ | variables, input=body, capture_output=True)
        head, _, content = done.stdout.partition(b"\r\n\r\n")
        headers = dict(line.split(": ", 1) for line in head.decode().splitlines())
        self._answer(int(headers.pop("Status", "200")[:3]), headers.items(), content)

    def _answer(self, status, headers=(), content=b""):
        self.server.bytes_sent += len(content)
        self.send_response(status)
        for name, value in (*headers, ("Content-Length", len(content))):
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *arguments):
        pass
