"""A chat completions endpoint on loopback, and a small network with mail."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pyarrow as pa

from tag_core.base.store import write_table
from tag_core.graph.network import LINKS, MAIL, PEOPLE, Network
from tag_core.llm.settings import LlmSettings


def completion(text, logprobs=None):
    options = [{"token": token, "logprob": logprob} for token, logprob in (logprobs or {}).items()]
    choice = {"message": {"content": text}, "logprobs": {"content": [{"top_logprobs": options}]}}
    return {"choices": [choice], "usage": {"prompt_tokens": 100, "completion_tokens": 1}}


@contextmanager
def serving():
    """Replies come from `script` while it lasts, then from `reply`. Each is (status, headers, body)."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "null")
            mock.seen.append(SimpleNamespace(path=self.path, headers=self.headers, body=body))
            prompt = body["messages"][-1]["content"] if body else ""
            status, headers, reply = mock.script.pop(0) if mock.script else mock.reply(prompt)
            data = reply if isinstance(reply, bytes) else json.dumps(reply).encode()
            self.send_response(status)
            for name, value in {"Content-Length": len(data), **headers}.items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(data)

        do_GET = do_POST

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        url = f"http://127.0.0.1:{server.server_port}/v1"
        mock = SimpleNamespace(
            url=url,
            seen=[],
            script=[],
            reply=lambda prompt: (200, {}, completion("9" if "bribe" in prompt else "0")),
            settings=lambda **changes: LlmSettings(**{"endpoint": url, "model": "m", **changes}),
        )
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield mock
        finally:
            server.shutdown()


def network_of(folder, people, mail):
    """From (sender, recipients, text), where the sender of a report is -1. Returns the messages' path too."""
    links = [
        {"source": source, "target": target, "mail": number}
        for number, (sender, recipients, _) in enumerate(mail)
        for source in ([sender] if sender >= 0 else recipients)
        for target in recipients
        if source != target
    ]
    rows = [
        {"row": number, "sender": sender, "audience": len(recipients), "date": number * 1000}
        for number, (sender, recipients, _) in enumerate(mail)
    ]
    names = [{"person": f"p{n:03}@x.example", "addresses": [f"p{n:03}@x.example"]} for n in range(people)]
    network = Network(*map(pa.Table.from_pylist, (names, rows, links), (PEOPLE, MAIL, LINKS)))
    network.save(folder / "graph")
    blank = [""] * len(mail)
    texts = pa.table({"subject": blank, "text": [text for *_, text in mail], "quoted": blank})
    write_table(folder / "messages.parquet", texts)
    return network, folder / "messages.parquet"
