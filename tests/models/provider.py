"""A provider on the loopback interface, speaking the OpenAI and Anthropic protocols."""

import json
import threading
import zlib
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

KEY = "made-up-key-for-tests"
HANG, BREAK_OFF = object(), object()
DIMENSIONS = 64
SYNONYMS = {"reimburse": "refund"}


class Provider(ThreadingHTTPServer):
    """Gives each request the next of `replies`, and then the last again: a text, a status, or a fault."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.replies = ["Done."]
        self.requests = []
        self.closing = threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def close(self):
        self.closing.set()
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        key = self.headers["x-api-key"] or self.headers["Authorization"].removeprefix("Bearer ")
        self.server.requests.append({"key": key, **body})
        replies = self.server.replies
        reply = replies.pop(0) if len(replies) > 1 else replies[0]
        if reply is HANG:
            self.server.closing.wait()
        elif isinstance(reply, int):
            self._send(reply, json.dumps({"type": "error", "error": {"message": f"Refused {key}"}}))
        elif self.path.endswith("/embeddings"):
            rows = [{"index": at, "embedding": _vector(text)} for at, text in enumerate(body["input"])]
            self._send(200, json.dumps({"data": rows}))
        else:
            events = _anthropic_events if self.path == "/v1/messages" else _openai_events
            stream = events("Half an ans", False) if reply is BREAK_OFF else events(reply, True)
            self._send(200, "".join(stream), "text/event-stream")

    def _send(self, status, text, content_type="application/json"):
        self.send_response(status)
        self.send_header("Content-Type", content_type)
        self.send_header("retry-after-ms", "1")
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *_):
        pass


def _vector(text):
    vector = [0.0] * DIMENSIONS
    for word in "".join(c if c.isalpha() else " " for c in text.lower()).split():
        vector[zlib.crc32(SYNONYMS.get(word, word).encode()) % DIMENSIONS] += 1
    return vector


def _pieces(text):
    return [text[start : start + 5] for start in range(0, len(text), 5)]


def _anthropic_events(text, ends):
    events = [
        {"type": "message_start", "message": {"id": "1", "role": "assistant", "content": []}},
        {"type": "content_block_start", "index": 0, "content_block": {"type": "text", "text": ""}},
        *(
            {"type": "content_block_delta", "index": 0, "delta": {"type": "text_delta", "text": piece}}
            for piece in _pieces(text)
        ),
        *[{"type": "message_delta", "delta": {"stop_reason": "end_turn"}}, {"type": "message_stop"}] * ends,
    ]
    return (f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events)


def _openai_events(text, ends):
    choices = [{"delta": {"content": piece}} for piece in _pieces(text)]
    choices += [{"delta": {}, "finish_reason": "stop"}] * ends
    yield from (f"data: {json.dumps({'choices': [{'index': 0, **choice}]})}\n\n" for choice in choices)
    yield "data: [DONE]\n\n" * ends
