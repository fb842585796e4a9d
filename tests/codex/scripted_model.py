"""A Responses API server on loopback that stands in for the model behind Codex.

A script is a generator. It yields one item per model call and is sent that tool's output:

    def look(request):
        listing = yield shell("ls")
        yield say(listing)

    model.on("what is here", look)

A turn plays the newest script whose trigger is in its message. Anything unscripted is answered with "ok".
"""

import json
import threading
import traceback
import uuid
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def say(text):
    """An assistant message, which ends the turn."""
    return {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": text}]}


def call(name, namespace=None, **arguments):
    item = {"type": "function_call", "name": name, "arguments": json.dumps(arguments)}
    return item | ({"namespace": namespace} if namespace else {})


def shell(command, **options):
    return call("exec_command", cmd=command, **options)


def patch_text(path):
    return f"*** Begin Patch\n*** Add File: {path}\n+written by the model\n*** End Patch\n"


def add_file(path):
    return {"type": "custom_tool_call", "name": "apply_patch", "input": patch_text(path)}


def text_of(item):
    """The text of a message or of a tool's output."""
    content = item.get("content", item.get("output", ""))
    return content if isinstance(content, str) else "\n".join(part.get("text", "") for part in content or [])


def printed(output):
    """What a shell command printed, without Codex's header."""
    return output.partition("Output:\n")[2]


@dataclass(frozen=True)
class Request:
    """One model call, as Codex sent it."""

    metadata: dict
    items: list

    @property
    def thread(self):
        return self.metadata.get("thread_id")

    def messages(self, role):
        return [text_of(item) for item in self.items if item.get("role") == role]

    @property
    def prompt(self):
        injected = ("<", "# AGENTS.md")
        return next((text for text in reversed(self.messages("user")) if not text.startswith(injected)), "")

    @property
    def last_output(self):
        outputs = [item for item in self.items if item.get("type", "").endswith("_output")]
        return text_of(outputs[-1]) if outputs else ""


class ScriptedModel:
    def __init__(self):
        self.requests = []
        self.failures = []
        self.refused_prompt = None  # a turn with this in its message fails
        self.outages = []  # each of the next calls gets one of these, as (status, error, headers)
        self._scripts = []
        self._playing = {}
        model = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body = self.rfile.read(int(self.headers.get("Content-Length", "0")))
                if not self.path.endswith("/responses"):
                    self.send_error(404)
                    return
                if model.outages:
                    self.refuse(*model.outages.pop(0))
                    return
                metadata = json.loads(self.headers.get("x-codex-turn-metadata", "{}"))
                payload = model._respond(Request(metadata, json.loads(body)["input"]))
                try:
                    self.send_response(200)
                    self.send_header("Content-Type", "text/event-stream")
                    self.send_header("Content-Length", str(len(payload)))
                    self.end_headers()
                    self.wfile.write(payload)
                except ConnectionError:
                    pass  # the turn was interrupted

            def refuse(self, status, error, headers):
                if status is None:
                    return  # the connection is closed with no answer
                payload = json.dumps({"error": error}).encode()
                self.send_response(status)
                for name, value in (headers | {"Content-Length": len(payload)}).items():
                    self.send_header(name, str(value))
                self.end_headers()
                self.wfile.write(payload)

            def do_GET(self):
                self.send_error(404)

            def log_message(self, *args):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    def close(self):
        self._server.shutdown()
        self._server.server_close()

    def on(self, trigger, script):
        self._scripts.insert(0, (trigger, script))

    def requests_from(self, thread):
        return [request for request in self.requests if request.thread == thread]

    def _next_item(self, request):
        if request.metadata.get("thread_source") == "thread_title":
            return say('{"title": "Automatic title"}')
        if request.metadata.get("request_kind") == "compaction":
            return say("A summary that keeps nothing.")
        turn = (request.thread, request.metadata.get("turn_id"))
        try:
            if turn in self._playing:
                return self._playing[turn].send(request.last_output)
            for trigger, script in self._scripts:
                if trigger in request.prompt:
                    self._playing[turn] = script(request)
                    return next(self._playing[turn])
        except StopIteration:
            pass
        except Exception:
            # This is a server thread, so the test has to be told.
            self.failures.append(traceback.format_exc())
        return say("ok")

    def _respond(self, request):
        self.requests.append(request)
        key = uuid.uuid4().hex
        item = self._next_item(request)
        item = item | ({"id": f"msg_{key}"} if item["type"] == "message" else {"call_id": f"call_{key}"})
        events = [
            {"type": "response.created", "response": {"id": f"resp_{key}"}},
            {"type": "response.output_item.done", "item": item},
            {"type": "response.completed", "response": {"id": f"resp_{key}"}},
        ]
        if self.refused_prompt and self.refused_prompt in request.prompt:
            error = {"code": "invalid_prompt", "message": "The model is out of order."}
            events[1:] = [{"type": "response.failed", "response": {"id": f"resp_{key}", "error": error}}]
        return "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events).encode()
