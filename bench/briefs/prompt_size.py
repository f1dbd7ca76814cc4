#!/usr/bin/env python3
"""Input tokens of a model brief on each company. Needs `pip install 'tokenizers==0.22.*'`.

The scripted model refuses a prompt that does not fit its context. `repeated` is
the share of input that an earlier call began with, which a provider can cache.
"""

import json
import os
import re
import subprocess
import tempfile
import threading
from collections import Counter, defaultdict
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from tokenizers import Tokenizer

import corpus
from scripted import Json, message

# What a chat template adds around two messages.
TEMPLATE_TOKENS = 20


class Model(ThreadingHTTPServer):
    def __init__(self, tokenizer: Tokenizer, context: int) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.tokenizer, self.context = tokenizer, context
        self.prompts: list[int] = []
        self.refused: list[int] = []
        self.lock = threading.Lock()
        self.sent: defaultdict[str, list[list[int]]] = defaultdict(list)
        self.by_schema: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self.tokens: Counter[str] = Counter()


class Handler(BaseHTTPRequestHandler):
    server: Model

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["content-length"])))
        texts = [turn["content"] or json.dumps(turn["tool_calls"]) for turn in request["messages"]]
        # Providers put tools or a reply's schema first, so calls that differ in those share nothing.
        shape = json.dumps(request.get("tools") or request["response_format"], separators=(",", ":"))
        sent = [shape, *texts] if "tools" in request else texts
        ids = [token for text in sent for token in self.server.tokenizer.encode(text).ids]
        tokens = TEMPLATE_TOKENS + len(ids)
        if tokens + request["max_tokens"] > self.server.context:
            self.server.refused.append(tokens)
            return self.reply(400, {"error": {"type": "exceed_context_size_error", "message": "too long"}})
        self.server.prompts.append(tokens)
        with self.server.lock:
            starts = (len(os.path.commonprefix([ids, earlier])) for earlier in self.server.sent[shape])
            repeated = max(starts, default=0)
            self.server.sent[shape].append(ids)
            self.server.tokens["repeated"] += repeated
            self.server.by_schema[re.findall(r'"title":"(\w+)"', shape)[-1]].update(
                calls=1, input=tokens, repeated=repeated
            )
        said = message(request, "\n".join(texts[1:]))
        written = said["content"] or "".join(call["function"]["arguments"] for call in said["tool_calls"])
        usage = {"prompt_tokens": tokens, "completion_tokens": len(self.server.tokenizer.encode(written).ids)}
        self.server.tokens["judge" if "<statements>" in texts[-1] else "rest"] += sum(usage.values())
        self.reply(200, {"choices": [{"message": said}], "usage": usage})

    def reply(self, status: int, body: Json) -> None:
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, format: str, *args: Any) -> None:
        pass


def main() -> None:
    parser = corpus.arguments(__doc__)
    parser.add_argument("tokenizer", type=Path, help="a model's tokenizer.json")
    parser.add_argument("--context-tokens", type=int, default=128_000)
    parser.add_argument("--depth", default="standard")
    options = parser.parse_args()
    for company, sources in corpus.companies(options.corpus):
        with (
            Model(Tokenizer.from_file(str(options.tokenizer)), options.context_tokens) as model,
            tempfile.TemporaryDirectory() as work,
        ):
            threading.Thread(target=model.serve_forever, daemon=True).start()
            flags = ["--model", "openai/scripted", "--context-tokens", str(options.context_tokens), "--json"]
            flags += ["--depth", options.depth]
            command = corpus.brief_command(options.briefwire, company, sources, Path(work)) + flags
            variables = {**os.environ, "OPENAI_BASE_URL": f"http://127.0.0.1:{model.server_port}/v1"}
            run = json.loads(
                subprocess.run(
                    command, env=variables, stdin=subprocess.DEVNULL, capture_output=True, check=True
                ).stdout
            )
            model.shutdown()
        sizes = {
            "calls": len(model.prompts),
            "input_tokens": sum(model.prompts),
            "largest_prompt": max(model.prompts),
            "repeated": round(model.tokens["repeated"] / sum(model.prompts), 2),
            "added_by_judge": round(model.tokens["judge"] / model.tokens["rest"], 2),
        }
        print(
            json.dumps(
                {
                    "company": company,
                    **sizes,
                    "by_schema": model.by_schema,
                    "too_long": model.refused,
                    "revisions": run["revision_count"],
                    "status": run["status"],
                }
            ),
            flush=True,
        )


if __name__ == "__main__":
    main()
