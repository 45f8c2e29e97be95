"""A webhook receiver and an SMTP server on loopback."""

import email
import email.policy
import json
import re
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

from tests.rig import free_port

PASSWORD = "zqpass/word"


@dataclass
class Post:
    path: str
    headers: dict
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)


class Receiver(ThreadingHTTPServer):
    """It answers 204, or a path's entry in `statuses`. A path in `gates` waits until its event is set."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.reset()
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def reset(self):
        self.posts, self.tries, self.statuses, self.gates = [], [], {}, {}

    def url(self, path="hook", scheme="http"):
        return f"{scheme}://127.0.0.1:{self.server_port}/{path}"

    def at(self, path="hook"):
        return [post for post in self.posts if post.path == path]

    def titles(self, path="hook"):
        """For each message that was accepted, the titles of its jobs."""
        return [sorted(job["title"] for job in post.json["jobs"]) for post in self.at(path)]


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        post = Post(self.path[1:], dict(self.headers), self.rfile.read(int(self.headers["Content-Length"])))
        self.server.tries.append(post)
        if gate := self.server.gates.get(post.path):
            gate.wait(30)
        status = self.server.statuses.get(post.path.partition("/")[0], 200)
        if status < 300:
            self.server.posts.append(post)
        self.send_response(status)
        self.send_header("Location", "/elsewhere")
        self.send_header("Content-Length", "2")
        self.end_headers()
        self.wfile.write(b"ok")

    def log_message(self, *arguments):
        pass


class Mailbox:
    """It wants a login, and refuses the addresses in `refused`."""

    def __init__(self):
        self.reset()
        self.controller = Controller(
            self,
            hostname="127.0.0.1",
            port=free_port(),
            server_hostname="localhost",
            authenticator=self.check_login,
            auth_require_tls=False,
        )
        self.controller.start()
        self.url = f"smtp://zquser:{PASSWORD.replace('/', '%2F')}@127.0.0.1:{self.controller.port}"

    def reset(self):
        self.letters, self.raw, self.recipients, self.refused, self.is_down = [], [], [], set(), False

    def check_login(self, server, session, envelope, mechanism, login):
        return AuthResult(success=login.password.decode() == PASSWORD and not self.is_down, handled=False)

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address in self.refused:
            return f"550 No mailbox {address}"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        self.raw.append(envelope.content)
        self.recipients += envelope.rcpt_tos
        self.letters.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
        return "250 OK"


def text_of(letter, kind="plain"):
    return letter.get_body([kind]).get_content()


def link_in(letter, word):
    return re.search(rf"https?://\S+/{word}/\S+", text_of(letter))[0]
