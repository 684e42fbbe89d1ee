"""A model on the loopback interface that records requests and makes scripted tool calls.

It speaks just enough of four streaming APIs: Anthropic, OpenAI Responses, OpenAI chat and Gemini.
"""

import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

ANSWER = "Done."


def offered_tools(request):
    """The names of the tools that a request declares in full, in any of the four APIs."""
    inline = [item for item in request.get("input", []) if item.get("type") == "additional_tools"]
    pending = [tool for holder in (request, *inline) for tool in holder.get("tools") or []]
    names = []
    for tool in pending:
        pending += tool.get("functionDeclarations", []) + tool.get("tools", [])
        if not tool.get("defer_loading"):
            names.append(tool.get("function", tool).get("name", ""))
            # Codex's default model gets MCP tools as declarations inside its script tool.
            names += re.findall(r"declare const tools: \{ (\w+)\(", tool.get("description", ""))
    return names


def anthropic_events(call, answer):
    if call:
        block = {"type": "tool_use", "id": f"toolu_{call['id']}", "name": call["name"], "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(call["arguments"])}
    else:
        block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": answer}
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": f"msg_{call and call['id']}", "role": "assistant", "content": [], "usage": usage}
    return [
        {"type": "message_start", "message": {"type": "message", "model": "mock", **message}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {
            "type": "message_delta",
            "delta": {"stop_reason": "tool_use" if call else "end_turn"},
            "usage": usage,
        },
        {"type": "message_stop"},
    ]


def responses_events(call, answer):
    if call and "." in call["name"]:
        # Other models call a server's tool directly, by its namespace and name.
        namespace, name = call["name"].split(".")
        item = {"type": "function_call", "call_id": call["id"], "namespace": namespace, "name": name}
        item["arguments"] = json.dumps(call["arguments"])
    elif call:
        # Codex's default model reaches every tool through a script.
        script = f"text(await tools.{call['name']}({json.dumps(call['arguments'])}))"
        item = {"type": "custom_tool_call", "call_id": call["id"], "name": "exec", "input": script}
    else:
        item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": answer}]}
    return [
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": "response"}},
    ]


def chat_events(call, answer):
    if call:
        function = {"name": call["name"], "arguments": json.dumps(call["arguments"])}
        delta = {"tool_calls": [{"index": 0, "id": call["id"], "type": "function", "function": function}]}
    else:
        delta = {"content": answer}
    choices = [
        {"index": 0, "delta": {"role": "assistant", **delta}},
        {"index": 0, "delta": {}, "finish_reason": "tool_calls" if call else "stop"},
    ]
    chunk = {"id": "chat", "object": "chat.completion.chunk", "created": 1, "model": "mock"}
    return [*({**chunk, "choices": [choice]} for choice in choices), "[DONE]"]


def gemini_events(call, answer):
    part = {"functionCall": {"name": call["name"], "args": call["arguments"]}} if call else {"text": answer}
    return [{"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}]


APIS = {
    "/messages": anthropic_events,
    "/responses": responses_events,
    "/chat/completions": chat_events,
    ":streamGenerateContent": gemini_events,
}


class LoopbackModel(ThreadingHTTPServer):
    """Answers each turn with the next of `calls`, a list of (tool, arguments), and then with `answer`.

    With `needed_tool`, a request that does not offer that tool is no turn.
    """

    def __init__(self, calls, needed_tool=None, answer=ANSWER):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.answer = answer
        self.requests = []
        self.finished = False
        self._calls, self._needed_tool = list(calls), needed_tool
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def next_call(self, request):
        # A request with no tools is the client's own, such as one for a title.
        tools = offered_tools(request)
        if not tools or self._needed_tool not in (None, *tools):
            return None
        self.requests.append(request)
        if not self._calls:
            self.finished = True
            return None
        name, arguments = self._calls.pop(0)
        return {"id": f"call_{len(self.requests)}", "name": name, "arguments": arguments}


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        """Tells a driver of a window how far the conversation is."""
        if self.path != "/":
            self.send_error(404)
            return
        self.send_response(200)
        self.end_headers()
        self.wfile.write(
            json.dumps({"requests": len(self.server.requests), "finished": self.server.finished}).encode()
        )

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        path = self.path.partition("?")[0]
        events = next((events for ending, events in APIS.items() if path.endswith(ending)), None)
        if events is None:
            self.send_error(404)
            return
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in events(self.server.next_call(json.loads(body)), self.server.answer):
            label = f"event: {event['type']}\n" if "type" in event else ""
            data = event if isinstance(event, str) else json.dumps(event)
            self.wfile.write(f"{label}data: {data}\n\n".encode())
