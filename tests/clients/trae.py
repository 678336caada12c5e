#!/usr/bin/env python3
"""Has Trae Agent's own MCP client list and call every tool, from the file that `install` writes.

    python3.12 -m venv target/trae
    target/trae/bin/pip install CHECKOUT_OF_TRAE_AGENT docker pexpect
    target/trae/bin/pip install pydantic==2.11.5  # As Trae's lock file has it.
    target/trae/bin/python tests/clients/trae.py target/release/moatless-mcp

No model takes part. Vectors come from a mock of an embedding API on loopback.
"""

import asyncio
import json
import os
import subprocess
import sys
import tempfile
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib import import_module
from pathlib import Path
from typing import Any

FILES = {
    "cart.py": "class Cart:\n    def total(self):\n        return 1\n",
    "test_cart.py": "import unittest\n\nfrom cart import Cart\n\n\n"
    "class CartTest(unittest.TestCase):\n    def test_total(self):\n"
    "        self.assertTrue(Cart().total())\n",
    "mypy.ini": "[mypy]\n",
}
CART = {"file_path": "cart.py"}
# In this order, each call succeeds on what those before it left.
CALLS: dict[str, dict[str, Any]] = {
    "explore": {"query": "total of the cart"},
    "semantic_search": {"query": "total of the cart"},
    "grep": {"pattern": "total"},
    "find_function": {"function_name": "total"},
    "find_class": {"class_name": "Cart"},
    "find_symbol": {"name": "total"},
    "find_references": {"name": "Cart"},
    "trace_calls": {"name": "total"},
    "view_code": CART,
    "read_file": CART,
    "find_files": {"pattern": "*.py"},
    "list_files": {},
    "workspace_info": {},
    "string_replace": CART | {"old_str": "1", "new_str": "2"},
    "edit_files": {"edits": [CART | {"old_str": "2", "new_str": "3"}]},
    "edit_symbol": CART | {"span_id": "Cart", "action": "insert_after", "code": "LIMIT = 9"},
    "replace_in_files": {"old_str": "LIMIT", "new_str": "MOST", "expected_count": 1},
    "write_file": {"file_path": "notes.txt", "content": "Notes\n"},
    "rename_symbol": {"name": "total", "new_name": "amount"},
    "move_file": {"file_path": "notes.txt", "new_path": "old.txt"},
    "delete_file": {"file_path": "old.txt"},
    "undo_edit": {},
    "review_changes": {},
    "file_history": CART,
    "run_checks": {"detect_only": True},
    "run_tests": {"framework": "unittest"},
    "build_vector_index": {},
    "vector_index_status": {},
    "clear_vector_index": {"confirm": True},
}


class Embedder(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        texts = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["input"]
        self.send_response(200)
        self.end_headers()
        self.wfile.write(
            json.dumps({"data": [{"embedding": [1, len(it)]} for it in texts]}).encode()
        )

    def log_message(self, format: str, *args: object) -> None:
        pass


def set_up_project() -> None:
    """Fills the working folder, and installs the server there."""
    embedder = ThreadingHTTPServer(("127.0.0.1", 0), Embedder)
    threading.Thread(target=embedder.serve_forever, daemon=True).start()
    for name, text in FILES.items():
        Path(name).write_text(text)
    author = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
    url = f"http://127.0.0.1:{embedder.server_port}"
    for command in (
        ["moatless-mcp", "install", "trae", "--embedding-url", url],
        ["git", "init"],
        ["git", "add", "--all"],
        ["git", *author, "commit", "--message", "Work"],
    ):
        subprocess.run(command, check=True, capture_output=True)


async def count_faults() -> int:
    # Imported by name, so that the type check does not need Trae Agent.
    entry = import_module("yaml").safe_load(Path("trae_config.yaml").read_text())["mcp_servers"]
    settings = import_module("trae_agent.utils.config").MCPServerConfig(**entry["moatless"])
    client = import_module("trae_agent.utils.mcp_client").MCPClient()
    tools: list[Any] = []
    await client.connect_and_discover("moatless", settings, tools, "openai")
    faults = 0
    for tool in tools:
        # This is what Trae sends to its model. It fails on a property without a type or description.
        tool.json_definition()
        result = await tool.execute(CALLS[tool.name])
        print(f"{tool.name}: {result.error or 'ok'}", flush=True)
        faults += result.error is not None
    await client.cleanup("moatless")
    print(f"{len(tools) - faults} passed, {faults} failed")
    return faults + len(CALLS) - len(tools)


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    folder = Path(sys.argv[1]).resolve().parent
    with tempfile.TemporaryDirectory() as home, tempfile.TemporaryDirectory() as project:
        os.environ |= {"HOME": home, "PATH": f"{folder}{os.pathsep}{os.environ['PATH']}"}
        os.environ.pop("TRAE_CONFIG_FILE", None)
        os.chdir(project)
        set_up_project()
        sys.exit(asyncio.run(count_faults()) > 0)


if __name__ == "__main__":
    main()
