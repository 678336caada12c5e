"""A scripted model on loopback that speaks enough of Anthropic's, OpenAI's and Google's APIs.

A prompt that holds a script's name gets that script's tool calls, one a turn, and then "done".
"""

import json
import threading
from collections.abc import Iterator
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

Json = dict[str, Any]
Step = tuple[str, Json]


@dataclass
class Model:
    scripts: dict[str, list[Step]]
    # The tools' answers in each script, as the client last reported them.
    answers: dict[str, list[str]] = field(default_factory=dict)

    def start(self) -> str:
        """Serves until the process ends, and returns the address."""
        model = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self) -> None:
                request = json.loads(self.rfile.read(int(self.headers["content-length"])))
                self.send_response(200)
                self.send_header("content-type", "text/event-stream")
                self.end_headers()
                for event in model.reply(self.path, request):
                    name = f"event: {event['type']}\n" if "type" in event else ""
                    self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())

            def log_message(self, format: str, *args: Any) -> None:
                pass

        server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        return f"http://127.0.0.1:{server.server_port}"

    def reply(self, path: str, request: Json) -> list[Json]:
        if "/messages" in path:
            return anthropic(self.next_step(request, "messages", "tool_result"))
        if "/responses" in path:
            return openai(self.next_step(request, "input", "function_call_output"))
        return google(self.next_step(request, "contents", "functionResponse"))

    def next_step(self, request: Json, history_key: str, answer_kind: str) -> Step | None:
        history = request.get(history_key, [])
        # A parent's history quotes its subagent's prompt, so the earliest name counts.
        text = json.dumps(history)
        name = min((name for name in self.scripts if name in text), key=text.index, default=None)
        if name is None:
            return None
        answers = [json.dumps(answer) for answer in objects_of_kind(history, answer_kind)]
        if answers:
            self.answers[name] = answers
        return next(iter(self.scripts[name][len(answers) :]), None)


def objects_of_kind(value: Any, kind: str) -> Iterator[Json]:
    if isinstance(value, dict) and (value.get("type") == kind or kind in value):
        yield value
    elif isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            yield from objects_of_kind(part, kind)


def call_id(step: Step) -> str:
    return f"call_{abs(hash(json.dumps(step)))}"


def anthropic(step: Step | None) -> list[Json]:
    block: Json = {"type": "text", "text": ""}
    delta = {"type": "text_delta", "text": "done"}
    if step:
        block = {"type": "tool_use", "id": call_id(step), "name": step[0], "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(step[1])}
    usage = {"input_tokens": 1, "output_tokens": 1}
    identity = f"msg_{call_id(step) if step else 'done'}"
    message = {"id": identity, "role": "assistant", "model": "m", "content": [], "usage": usage}
    stop = {"stop_reason": "tool_use" if step else "end_turn"}
    return [
        {"type": "message_start", "message": message | {"type": "message"}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": stop, "usage": usage},
        {"type": "message_stop"},
    ]


def openai(step: Step | None) -> list[Json]:
    content = [{"type": "output_text", "text": "done"}]
    item: Json = {"type": "message", "role": "assistant", "content": content}
    if step:
        namespace, _, name = step[0].rpartition("__")
        item = {"type": "function_call", "call_id": call_id(step), "namespace": namespace}
        item |= {"name": name, "arguments": json.dumps(step[1])}
    return [
        {"type": "response.created", "response": {"id": "r"}},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": "r"}},
    ]


def google(step: Step | None) -> list[Json]:
    part = {"functionCall": {"name": step[0], "args": step[1]}} if step else {"text": "done"}
    return [
        {"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}
    ]
