"""A loopback server that plays a provider."""

import json
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Reply:
    body: object = None
    status: int = 200
    headers: dict = field(default_factory=dict)


# The server takes the request and says nothing.
SILENCE = Reply()


def failure(status, message="Something went wrong", headers=None, **fields):
    return Reply({"error": {"message": message, **fields}}, status, headers or {})


@dataclass
class Request:
    headers: dict
    text: str
    path: str

    @property
    def body(self):
        return json.loads(self.text)


class Provider(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.replies = []
        self.requests = []
        # Given a request, when no reply is waiting.
        self.answer = None
        # What Ollama says of its model.
        self.shown = {"capabilities": ["tools"], "model_info": {"qwen3.context_length": 40960}}
        self.closing = threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.005,), daemon=True).start()

    def will_send(self, *replies):
        self.replies += replies

    def reply_to(self, request):
        if request.path == "/api/show":
            return Reply(self.shown)
        self.requests.append(request)
        reply = self.replies.pop(0) if self.replies else self.answer(request)
        return reply if isinstance(reply, Reply) else Reply(reply)

    def close(self):
        self.closing.set()
        self.shutdown()
        self.server_close()


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        text = self.rfile.read(int(self.headers["content-length"])).decode()
        headers = {name.lower(): value for name, value in self.headers.items()}
        reply = self.server.reply_to(Request(headers, text, self.path))
        if reply is SILENCE:
            self.server.closing.wait()
            return
        payload = (reply.body if isinstance(reply.body, str) else json.dumps(reply.body)).encode()
        self.send_response(reply.status)
        for name, value in {"content-type": "application/json", **reply.headers}.items():
            self.send_header(name, value)
        self.send_header("content-length", str(len(payload)))
        self.end_headers()
        self.wfile.write(payload)

    def log_message(self, *args):
        pass
