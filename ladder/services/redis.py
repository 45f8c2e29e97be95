"""A private Redis on a Unix socket. It saves nothing, because losing it loses nothing."""

import shutil
import socket
import subprocess
from urllib.parse import quote

from ladder.services.server import PrivateServer, install_command
from sources.errors import Refusal

SOCKET = "redis.sock"


class Redis(PrivateServer):
    title = "Redis"
    pid_file = "redis.pid"

    @property
    def url(self) -> str:
        return f"unix://{quote(str(self.reachable(self.folder) / SOCKET))}"

    def answers(self) -> bool:
        return self.send(b"PING").startswith(b"+PONG")

    def ask_to_stop(self) -> None:
        self.send(b"SHUTDOWN NOSAVE")  # On a full disk, Redis starts without writing its pid file.

    def send(self, command: bytes) -> bytes:
        self.link(self.folder)
        with socket.socket(socket.AF_UNIX) as client:
            client.settimeout(2)
            try:
                client.connect(str(self.reachable(self.folder) / SOCKET))
                client.sendall(command + b"\r\n")
                return client.recv(16)
            except OSError:
                return b""

    def launch(self, lock: int) -> subprocess.Popen[bytes]:
        program = shutil.which("redis-server") or shutil.which("valkey-server")
        if not program:
            fix = install_command("redis-server", "redis")
            raise Refusal(f"Redis is not installed. Run `{fix}`, or set REDIS_URL.")
        options = [
            "--dir",
            str(self.folder),
            "--port",
            "0",
            "--unixsocket",
            SOCKET,
            "--pidfile",
            self.pid_file,
        ]
        return self.spawn([program, *options, "--save", "", "--appendonly", "no"], lock)
