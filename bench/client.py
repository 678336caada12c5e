"""What the benchmarks share: an MCP client, and a stopwatch."""

import itertools
import json
import os
import resource
import subprocess
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from pathlib import Path
from typing import Any

PATIENCE = 120.0

Json = dict[str, Any]


class Broken(Exception):
    """What a run checks does not hold."""


def require(condition: bool, complaint: str) -> None:
    if not condition:
        raise Broken(complaint)


def milliseconds(action: Callable[[], object]) -> float:
    started = time.perf_counter()
    action()
    return 1000 * (time.perf_counter() - started)


class Server:
    """An MCP client that any number of threads may share."""

    def __init__(
        self,
        command: Sequence[str | Path],
        env: dict[str, str] | None = None,
        memory_cap: int | None = None,
    ) -> None:
        self.process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=env
        )
        if memory_cap:
            resource.prlimit(self.process.pid, resource.RLIMIT_DATA, (memory_cap, memory_cap))
        self.waiting: dict[int, Future[Json]] = {}
        self.ids, self.sending = itertools.count(1), threading.Lock()
        threading.Thread(target=self.receive, daemon=True).start()
        client = {"name": "bench", "version": "1"}
        hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}
        self.request("initialize", hello)
        self.send({"method": "notifications/initialized"})

    def call(self, tool: str, **arguments: object) -> str:
        result = self.request("tools/call", {"name": tool, "arguments": arguments})
        return str(result["content"][0]["text"])

    def wait_for_index(self) -> None:
        while "index: ready" not in self.call("workspace_info"):
            time.sleep(0.05)

    def memory_mb(self, field: str = "RssAnon") -> float:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.split(f"{field}:")[1].split()[0]) / 1024

    def cpu_seconds(self) -> float:
        """With that of the programs, such as git, that it has run."""
        fields = Path(f"/proc/{self.process.pid}/stat").read_text().rsplit(")", 1)[1].split()
        return sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK")

    def nanoseconds_by_thread(self) -> dict[str, int]:
        tasks = Path(f"/proc/{self.process.pid}/task").iterdir()
        return {task.name: int((task / "schedstat").read_text().split()[0]) for task in tasks}

    def close(self) -> None:
        self.process.kill()
        self.process.wait()

    def request(self, method: str, params: Json) -> Json:
        number, response = next(self.ids), Future[Json]()
        self.waiting[number] = response
        self.send({"id": number, "method": method, "params": params})
        message = response.result(PATIENCE)
        require("result" in message, f"{method} failed: {message}")
        return dict(message["result"])

    def send(self, message: Json) -> None:
        assert self.process.stdin
        with self.sending:
            self.process.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
            self.process.stdin.flush()

    def receive(self) -> None:
        assert self.process.stdout
        for line in self.process.stdout:
            message = json.loads(line)
            if "id" in message:
                self.waiting.pop(message["id"]).set_result(message)
        for response in list(self.waiting.values()):
            response.set_exception(Broken("the server died"))
