"""A loopback server that plays a provider, and the three wire formats that it speaks."""

import json
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

SIGNATURE = "U0lHTkFUVVJF"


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

    @property
    def body(self):
        return json.loads(self.text)


class Provider(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.replies = []
        self.requests = []
        self.closing = threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.005,), daemon=True).start()

    def will_send(self, *replies):
        self.replies += [each if isinstance(each, Reply) else Reply(each) for each in replies]

    def close(self):
        self.closing.set()
        self.shutdown()
        self.server_close()


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        text = self.rfile.read(int(self.headers["content-length"])).decode()
        headers = {name.lower(): value for name, value in self.headers.items()}
        self.server.requests.append(Request(headers, text))
        reply = self.server.replies.pop(0)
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


class OpenAI:
    model = "openai/gpt-4o"
    path = "/v1"
    key_header = "authorization"
    key_variable = "OPENAI_API_KEY"
    cut_off = "length"
    filtered = "content_filter"
    too_long = "This model's maximum context length is 128000 tokens."

    @staticmethod
    def reply(text=None, calls=(), reason=None):
        tool_calls = [
            {
                "id": f"c{number}",
                "type": "function",
                "function": {
                    "name": "add",
                    "arguments": call if isinstance(call, str) else json.dumps(call),
                },
            }
            for number, call in enumerate(calls)
        ]
        message = {"role": "assistant", "content": text, "tool_calls": tool_calls or None}
        reason = reason or ("tool_calls" if calls else "stop")
        return {
            "id": "1",
            "object": "chat.completion",
            "created": 1,
            "model": "gpt-4o",
            "choices": [{"index": 0, "finish_reason": reason, "message": message}],
            "usage": {"prompt_tokens": 10, "completion_tokens": 5, "total_tokens": 15},
        }


class Anthropic:
    model = "anthropic/claude-sonnet-4-5"
    path = ""
    key_header = "x-api-key"
    key_variable = "ANTHROPIC_API_KEY"
    cut_off = "max_tokens"
    filtered = "refusal"
    too_long = "prompt is too long: 250000 tokens > 200000 maximum"

    @staticmethod
    def reply(text=None, calls=(), reason=None):
        content = [{"type": "thinking", "thinking": "hm", "signature": SIGNATURE}] if calls else []
        content += [{"type": "text", "text": text}] if text else []
        content += [
            {"type": "tool_use", "id": f"c{number}", "name": "add", "input": call}
            for number, call in enumerate(calls)
        ]
        return {
            "id": "1",
            "type": "message",
            "role": "assistant",
            "model": "claude-sonnet-4-5",
            "content": content,
            "stop_reason": reason or ("tool_use" if calls else "end_turn"),
            "usage": {"input_tokens": 10, "output_tokens": 5},
        }


class Gemini:
    model = "gemini/gemini-2.5-flash"
    path = "/v1beta"
    key_header = "x-goog-api-key"
    key_variable = "GEMINI_API_KEY"
    cut_off = "MAX_TOKENS"
    filtered = "SAFETY"
    too_long = "The input token count (2000000) exceeds the maximum number of tokens allowed (1)."

    @staticmethod
    def reply(text=None, calls=(), reason=None):
        parts = [{"text": text}] if text else []
        parts += [{"functionCall": {"name": "add", "args": call}} for call in calls]
        if calls:
            parts[-len(calls)]["thoughtSignature"] = SIGNATURE
        content = {"role": "model", "parts": parts}
        return {
            "candidates": [{"content": content, "finishReason": reason or "STOP"}],
            "usageMetadata": {
                "promptTokenCount": 10,
                "candidatesTokenCount": 5,
                "totalTokenCount": 15,
            },
        }
