"""A costly model: it reads until it is told to stop, needs every repair, and as the gate always asks for a revision."""

import json
import re
from typing import Any

Json = dict[str, Any]
SUBJECTS = "growth outlook customers competition strategy margin pricing executives lawsuit products debt employees".split()


def findings(user: str) -> Json:
    topic = re.findall(r"## Your field.*?^- `(\w+)`", user, re.MULTILINE | re.DOTALL)[0]
    sentences = re.findall(r"^\[(P\d+)\].*\n(?:.+\n)*?([A-Z][^\n|]{60,300}?[a-z]\.)\s", user, re.MULTILINE)
    quotes = [*sentences[:20], ("P1", "These words are in no source.")]
    facts = [
        {"topic": topic, "kind": "fact", "evidence": [{"passage": label, "quote": quote}], "text": quote}
        for label, quote in quotes
    ]
    return {"findings": facts}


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


def answer(name: str, user: str) -> Json:
    mark = {"faults": ["Executive summary: sharpen the verdict."], "score": 4}
    if name.endswith("Findings"):
        return findings(user)
    replies: dict[str, Json] = {
        "ResearchPlan": {"questions": SUBJECTS[:6], "web_searches": []},
        "WriterQuestions": {"questions": [{"section": "market", "question": "Who are its customers?"}]},
        "AnswersReply": {"analysis": {"answers": []}},
        "Verdicts": verdicts(user),
        "BriefSection": {"paragraphs": [{"sentences": sentences(user)}]},
        "BriefVerdict": {"implications": [], "would_change_our_view": [], "summary": sentences(user)},
        "SentenceRepairs": {"repairs": []},
        "BriefJudgement": dict.fromkeys(
            ["summary_clarity", "implication_specificity", "board_readiness"], mark
        ),
    }
    return replies[name]


def message(request: Json, user: str) -> Json:
    if "tools" not in request:
        shape = request["response_format"]["json_schema"]
        return {"content": json.dumps(answer(shape["name"], user))}
    schema = request["tools"][-1]["function"]["parameters"]
    done = sum(turn["role"] == "tool" for turn in request["messages"])
    calls = [("search", {"query": " ".join((SUBJECTS * 9)[n : n + 1 + n // 12])}) for n in range(done, done + 4)]
    if schema["title"].startswith("Brief"):
        calls = [("evidence", {"claims": re.findall(r"^([a-z]\d+) \(", user, re.MULTILINE)[done : done + 20]})]
    if "Submit your reply now" in user:
        calls = [("submit", answer(schema["title"], user))]
    functions = [{"name": name, "arguments": json.dumps(arguments)} for name, arguments in calls]
    return {"content": None, "tool_calls": [{"id": str(n), "function": it} for n, it in enumerate(functions)]}
