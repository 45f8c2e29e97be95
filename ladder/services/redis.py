"""A private Redis on a Unix socket. It saves nothing, because losing it loses nothing."""

import shutil
import signal
import socket
import subprocess
from urllib.parse import quote

from ladder.services.server import PrivateServer, install_command
from sources.errors import Refusal

SOCKET = "redis.sock"


class Redis(PrivateServer):
    title = "Redis"
    pid_file = "redis.pid"
    stop_signal = signal.SIGTERM

    @property
    def url(self) -> str:
        return f"unix://{quote(str(self.reachable(self.folder) / SOCKET))}"

    def answers(self) -> bool:
        self.link(self.folder)
        with socket.socket(socket.AF_UNIX) as client:
            client.settimeout(2)
            try:
                client.connect(str(self.reachable(self.folder) / SOCKET))
                client.sendall(b"PING\r\n")
                return client.recv(16).startswith(b"+PONG")
            except OSError:
                return False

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
