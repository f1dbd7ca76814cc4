#!/usr/bin/env python3
"""Input tokens of a model brief on each company. Needs `pip install 'tokenizers==0.22.*'`.

The scripted model is a costly one: it asks for every follow-up search, needs every repair, and
as the gate always asks for a revision. It refuses a prompt that does not fit its context.
"""

import json
import os
import re
import subprocess
import tempfile
import threading
from collections import Counter
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from tokenizers import Tokenizer

import corpus

Json = dict[str, Any]
# What a chat template adds around two messages.
TEMPLATE_TOKENS = 20


def findings(user: str, schema: Json) -> Json:
    topic = schema["properties"]["findings"]["items"]["properties"]["topic"]["enum"][0]
    sentences = re.findall(r"^\[(P\d+)\].*\n(?:.+\n)*?([A-Z][^\n|]{60,300}?[a-z]\.)\s", user, re.MULTILINE)
    quotes = [*sentences[:20], ("P1", "These words are in no source.")]
    facts = [
        {"topic": topic, "kind": "fact", "evidence": [{"passage": label, "quote": quote}], "text": quote}
        for label, quote in quotes
    ]
    return {"findings": facts, "searches": ["growth outlook", "customers competition", "risk strategy"]}


def sentences(user: str) -> list[Json]:
    claims = re.findall(r"^([a-z]\d+) \(.*?\) (.+)$", user, re.MULTILINE)[:6]
    wrong = [
        {"claims": [claim], "kind": "fact", "text": "It has 987,654 offices."} for claim, _ in claims[:1]
    ]
    return [{"claims": [claim], "kind": "fact", "text": text} for claim, text in claims] + wrong


def verdicts(user: str) -> Json:
    """Passes each statement on the first words of its first passage."""
    passages = dict(re.findall(r"^\[(\d+)\] (.+)$", user, re.MULTILINE))
    statements = re.findall(r"^(\d+)\. \w+(?:\[(\d+)\])?\S*: (.+)$", user, re.MULTILINE)
    given = []
    for number, passage, text in statements:
        words = " ".join(passages.get(passage, "").split()[:10])
        verdict = "stated" if words else "follows"
        assertion = {"says": " ".join(text.split()[:5]), "words": words, "verdict": verdict}
        given.append({"number": int(number), "assertions": [assertion]})
    return {"verdicts": given}


def answer(name: str, schema: Json, user: str) -> Json:
    mark = {"faults": ["Executive summary: sharpen the verdict."], "score": 4}
    if name.endswith("Findings"):
        return findings(user, schema)
    replies: dict[str, Json] = {
        "Verdicts": verdicts(user),
        "BriefSection": {"paragraphs": [{"sentences": sentences(user)}]},
        "BriefVerdict": {"implications": [], "would_change_our_view": [], "summary": sentences(user)},
        "SentenceRepairs": {"repairs": []},
        "BriefJudgement": dict.fromkeys(
            ["summary_clarity", "implication_specificity", "board_readiness"], mark
        ),
    }
    return replies[name]


class Model(ThreadingHTTPServer):
    def __init__(self, tokenizer: Tokenizer, context: int) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.tokenizer, self.context = tokenizer, context
        self.prompts: list[int] = []
        self.refused: list[int] = []
        self.tokens: Counter[str] = Counter()


class Handler(BaseHTTPRequestHandler):
    server: Model

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["content-length"])))
        texts = [message["content"] for message in request["messages"]]
        tokens = TEMPLATE_TOKENS + sum(len(self.server.tokenizer.encode(text).ids) for text in texts)
        if tokens + request["max_tokens"] > self.server.context:
            self.server.refused.append(tokens)
            return self.reply(400, {"error": {"type": "exceed_context_size_error", "message": "too long"}})
        self.server.prompts.append(tokens)
        shape = request["response_format"]["json_schema"]
        content = json.dumps(answer(shape["name"], shape["schema"], texts[-1]))
        usage = {"prompt_tokens": tokens, "completion_tokens": len(self.server.tokenizer.encode(content).ids)}
        self.server.tokens["judge" if shape["name"] == "Verdicts" else "rest"] += sum(usage.values())
        self.reply(200, {"choices": [{"message": {"content": content}}], "usage": usage})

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
    options = parser.parse_args()
    for company, sources in corpus.companies(options.corpus):
        with (
            Model(Tokenizer.from_file(str(options.tokenizer)), options.context_tokens) as model,
            tempfile.TemporaryDirectory() as work,
        ):
            threading.Thread(target=model.serve_forever, daemon=True).start()
            flags = ["--model", "openai/scripted", "--context-tokens", str(options.context_tokens), "--json"]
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
            "added_by_judge": round(model.tokens["judge"] / model.tokens["rest"], 2),
        }
        print(
            json.dumps(
                {
                    "company": company,
                    **sizes,
                    "too_long": model.refused,
                    "revisions": run["revision_count"],
                    "status": run["status"],
                }
            ),
            flush=True,
        )


if __name__ == "__main__":
    main()
