#!/usr/bin/env python3
"""How long a model brief takes, without a revision, when the scripted model is as slow as a hosted one.

A call takes a second, and then writes 60 tokens of four characters a second. It runs ten times faster than
that, and the figures are scaled back, so they also hold ten times Briefwire's own time.
"""

import json
import os
import re
import subprocess
import tempfile
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

import corpus
from scripted import message

FASTER = 10


class Model(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.calls: list[tuple[str, float, float]] = []


class Handler(BaseHTTPRequestHandler):
    server: Model

    def do_POST(self) -> None:
        request, started = json.loads(self.rfile.read(int(self.headers["content-length"]))), time.monotonic()
        said = message(request, "\n".join(turn["content"] or "" for turn in request["messages"][1:]))
        time.sleep((1 + len(json.dumps(said)) / 4 / 60) / FASTER)
        shape = json.dumps(request.get("tools") or request["response_format"])
        self.server.calls.append((re.findall(r'"title": "(\w+)"', shape)[-1], started, time.monotonic()))
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps({"choices": [{"message": said}]}).encode())

    def log_message(self, format: str, *args: Any) -> None:
        pass


def longest_chain(calls: list[tuple[str, float, float]]) -> list[str]:
    """Backwards from the last call, each time to the one that ended last before it began."""
    chain = [max(calls, key=lambda it: it[2])]
    while earlier := [it for it in calls if it[2] <= chain[-1][1]]:
        chain.append(max(earlier, key=lambda it: it[2]))
    return [f"{name} {(end - start) * FASTER:.0f}" for name, start, end in reversed(chain)]


def main() -> None:
    options = corpus.arguments(__doc__).parse_args()
    for company, sources in corpus.companies(options.corpus):
        for at_a_time in (3, 20):
            with Model() as model, tempfile.TemporaryDirectory() as work:
                threading.Thread(target=model.serve_forever, daemon=True).start()
                flags = ["--model", "openai/scripted", "--model-concurrency", str(at_a_time)]
                flags += ["--max-revisions", "0", "--max-full-retries", "0"]
                variables = {**os.environ, "OPENAI_BASE_URL": f"http://127.0.0.1:{model.server_port}/v1"}
                command = corpus.brief_command(options.briefwire, company, sources, Path(work)) + flags
                subprocess.run(command, env=variables, stdin=subprocess.DEVNULL, capture_output=True, check=True)
                model.shutdown()
            _, starts, ends = zip(*model.calls)
            report = {"company": company, "at_a_time": at_a_time, "calls": len(starts)}
            report["seconds"] = round((max(ends) - min(starts)) * FASTER)
            report["seconds_of_calls"] = round((sum(ends) - sum(starts)) * FASTER)
            print(json.dumps({**report, "chain": longest_chain(model.calls)}), flush=True)


if __name__ == "__main__":
    main()
