#!/usr/bin/env python3
"""Times the features that need no model through each interface, and prints Markdown tables.

Linux only. It needs the package nats-py. Each figure is a median in milliseconds, after one call to warm up.
"""

import argparse
import asyncio
import json
import os
import shutil
import statistics
import subprocess
import tempfile
import time
import urllib.request
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import nats

EXAMPLE = Path(__file__).parent.parent / "examples" / "dunmarrick"
QUESTION = "What was the revenue?"
MEMO = "Revenue grew last year. The company has 410 employees."
SEED = "seed-run"
PORT = 18477
REPEATS = 5
# As many as a list shows.
REAL_RUNS = 50

Json = dict[str, Any]
Table = dict[tuple[str, str], dict[str, float]]


def median_ms(work: Callable[[], object]) -> float:
    times = []
    while len(times) <= REPEATS and (len(times) < 2 or sum(times) < 10):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return statistics.median(times[1:]) * 1000


@dataclass
class Program:
    binary: Path
    data: Path

    def words(self, *arguments: object) -> list[str]:
        return [str(self.binary), *map(str, arguments), "--offline", "--data-dir", str(self.data)]

    def run(self, *arguments: object) -> str:
        with tempfile.TemporaryDirectory() as work:
            done = subprocess.run(self.words(*arguments), cwd=work, stdin=subprocess.DEVNULL, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    @contextmanager
    def up(self) -> Iterator["Server"]:
        words = self.words("up", "--auth", "none", "--http", f"127.0.0.1:{PORT}", "--requests-per-minute", 100_000)
        with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
            try:
                assert process.stdout and process.stdout.readline().startswith(b"ready")
                access = json.loads((self.data / "broker/access.json").read_text())
                yield Server(process.pid, access["url"].replace("://", f"://{access['token']}@"))
            finally:
                process.terminate()


@dataclass
class Server:
    pid: int
    nats_url: str

    def call(self, path: str, body: bytes | None = None, kind: str = "application/json") -> bytes:
        headers = {"Content-Type": kind, "Accept": "application/json, text/event-stream, text/html"}
        with urllib.request.urlopen(urllib.request.Request(f"http://127.0.0.1:{PORT}{path}", body, headers)) as reply:
            return bytes(reply.read())

    def tool(self, name: str, **arguments: object) -> None:
        message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": name, "arguments": arguments}}
        reply = self.call("/api/v1/mcp", json.dumps(message).encode())
        assert b'"result"' in reply and b'"isError":true' not in reply, reply

    def over_http(self, route: str, request: Json, files: list[Path]) -> str:
        uploads = [json.loads(self.call("/api/v1/uploads", it.read_bytes(), "application/octet-stream")) for it in files]
        documents = [{"name": it.name, "upload": upload.get("upload", upload)} for it, upload in zip(files, uploads)]
        body = json.dumps({**request, "documents": documents}).encode()
        run = str(json.loads(self.call(f"/api/v1/{route}", body))["run_id"])
        assert b'"delivered' in self.call(f"/api/v1/runs/{run}/events")
        return run

    def by_subject(self, workflow: str, request: Json) -> None:
        async def exchange() -> None:
            connection, run = await nats.connect(self.nats_url), uuid.uuid4().hex
            results = await connection.subscribe(f"briefwire.done.{run}")
            await connection.request(f"briefwire.request.{workflow}", json.dumps({**request, "request_id": run}).encode())
            assert json.loads((await results.next_msg(300)).data)["status"].startswith("delivered")
            await connection.close()

        asyncio.run(exchange())

    def cpu_ms(self) -> float:
        """Of the roles and their readers, without the broker."""
        fields = Path(f"/proc/{self.pid}/stat").read_text().split()
        return sum(map(int, fields[13:17])) * 1000 / os.sysconf("SC_CLK_TCK")


def documents_in(folder: Path) -> list[Path]:
    return sorted(it for it in folder.iterdir() if it.name not in ("sources.json", "questions.jsonl", "README.md"))


def fresh_texts() -> list[Json]:
    """The example's documents, in bytes that no run has had."""
    return [{"name": it.name, "text": it.read_text() + "\n" * (1 + uuid.uuid4().int % 500)} for it in documents_in(EXAMPLE)]


def features(binary: Path, large: Path, work: Path) -> Table:
    table: Table = {}
    memo = work / "memo.md"
    memo.write_text(MEMO)
    for size, name, folder in [("small", "Dunmarrick", EXAMPLE), ("large", large.name.replace("-", " "), large)]:
        asked = {"company_name": name, "on_escalation": "proceed"}
        workflows: list[tuple[str, str, list[object], Json]] = [
            ("brief", "briefs", [name], asked),
            ("ask", "answers", [QUESTION], {"question": QUESTION}),
            ("check", "checks", [memo], {"memo": MEMO}),
        ]
        for workflow, route, arguments, request in workflows:
            words = [workflow, *arguments, "--sources", folder]
            again = Program(binary, work / f"{workflow}-{size}")
            row = table.setdefault((workflow, size), {})
            row["Command, new store"] = median_ms(lambda: Program(binary, work / uuid.uuid4().hex).run(*words))
            row["Command, again"] = median_ms(lambda: again.run(*words))
            with again.up() as server:
                row["HTTP, again"] = median_ms(lambda: server.over_http(route, request, documents_in(folder)))
                if size == "small":
                    row["Subject"] = median_ms(lambda: server.by_subject(workflow, {**request, "documents": fresh_texts()}))
                    before = server.cpu_ms()
                    for _ in range(20):
                        server.by_subject(workflow, {**request, "documents": fresh_texts()})
                    row["Subject, CPU"] = (server.cpu_ms() - before) / 20
    return table


def later_work(binary: Path, large: Path, work: Path) -> Table:
    """A landscape of copies of one company, and what people do with a finished brief."""
    table: Table = {}
    for size, name, folder in [("small", "Dunmarrick", EXAMPLE), ("large", large.name.replace("-", " "), large)]:
        program, rivals = Program(binary, work / f"later-{size}"), work / f"rivals-{size}"
        for slug in (name.lower().replace(" ", "-"), "alder", "birch"):
            shutil.copytree(folder, rivals / slug)
        for run in (SEED, "second"):
            program.run("brief", name, "--sources", folder, "--on-escalation", "proceed", "--id", run)
        program.run("export", SEED, "--out", rivals / "bundle")
        commands: list[list[object]] = [["verify", rivals / "bundle"], ["diff", SEED, "second"], ["backup", rivals / "all.tar.gz"]]
        commands += [["remark", SEED, "We met them in May."], ["watchlist", "digest"]]
        commands += [["landscape", name, "Alder", "Birch", "--sources", rivals, "--on-escalation", "proceed"]]
        for words in commands:
            table[(f"`{words[0]}`", size)] = {"Command": median_ms(lambda: program.run(*words))}
        restore = median_ms(lambda: Program(binary, work / uuid.uuid4().hex).run("restore", rivals / "all.tar.gz"))
        table[("`restore`", size)] = {"Command": restore}
        with program.up() as server:
            routes = {"`diff`": f"runs/second/changes?since={SEED}", "`watchlist`": "digest"}
            for what, route in routes.items():
                table[(what, size)]["HTTP"] = median_ms(lambda: server.call(f"/api/v1/{route}"))
    return table


def search(binary: Path, filings: Path, work: Path) -> Table:
    questions = [json.loads(line)["question"][:500] for line in (filings / "questions.jsonl").read_text().splitlines()]
    with Program(binary, work / "search").up() as server:
        run = server.over_http("answers", {"question": QUESTION}, sorted(filings.glob("*.pdf")))
        queries = iter(questions)
        path = f"/api/v1/runs/{run}/evidence?q="
        row = {
            "HTTP": median_ms(lambda: server.call(path + urllib.request.quote(next(queries)))),
            "MCP": median_ms(lambda: server.tool("search_evidence", run_id=run, query=next(queries))),
        }
    return {("evidence search, warm", "all filings"): row}


async def copy_the_run(port: int, copies: int) -> None:
    """Its log, result and index entries under other ids, a minute apart. The copies have no objects."""
    connection = await nats.connect(f"nats://127.0.0.1:{port}")
    jetstream, messages = connection.jetstream(), []
    for stream in ("LOG", "RESULTS", "INDEX"):
        state = (await jetstream.stream_info(f"BRIEFWIRE_{stream}")).state
        messages += [await jetstream.get_msg(f"BRIEFWIRE_{stream}", at) for at in range(1, state.last_seq + 1)]
    for number in range(copies):
        run, sent = f"copy-{number}", []
        for message in messages:
            tokens = str(message.subject).replace(SEED, run).split(".")
            if tokens[1] == "index":
                tokens[-2:] = [it if it == "-" else str(int(it) - (copies - number) * 60_000_000) for it in tokens[-2:]]
            body = (message.data or b"").replace(SEED.encode(), run.encode())
            sent.append(connection.request(".".join(tokens), body, 60))
        await asyncio.gather(*sent)
    await connection.close()


def filled(binary: Path, runs: int, work: Path) -> Program:
    program = Program(binary, work / f"stored-{runs}")
    brief = ["brief", "Dunmarrick", "--sources", EXAMPLE, "--id"]
    program.run(*brief, SEED)
    server = [program.run("setup").strip(), "-js", "-a", "127.0.0.1", "-p", str(PORT), "-sd", str(program.data / "broker")]
    with subprocess.Popen(server, stderr=subprocess.DEVNULL) as process:
        time.sleep(1)
        asyncio.run(copy_the_run(PORT, runs - REAL_RUNS - 1))
        process.terminate()
    for number in range(REAL_RUNS):
        program.run(*brief, f"real-{number}")
    os.sync()
    return program


def stored(binary: Path, runs: int, work: Path) -> Table:
    table: Table = {}
    commands = [["runs"], ["status", SEED], ["escalations"], ["decisions"], ["companies"], ["export", SEED]]
    commands += [["search", "revenue", "--limit", "10"], ["brief", "Dunmarrick", "--sources", str(EXAMPLE)]]
    routes = ["runs", "runs?q=dunmarrick", f"runs/{SEED}", "escalations", "changes", "companies", "search?q=revenue&limit=10"]
    pages = ["", "inbox", "watchlist", "companies", f"runs/{SEED}/result"]
    for count in (100, runs):
        program = filled(binary, count, work)

        def note(interface: str, what: str, action: Callable[[], object]) -> None:
            table.setdefault((interface, f"`{what}`"), {})[f"{count:,} runs"] = median_ms(action)

        def start_and_stop() -> None:
            with program.up():
                pass

        note("Command", "up", start_and_stop)
        for words in commands:
            note("Command", words[0], lambda: program.run(*words))
        with program.up() as server:
            for route in routes:
                note("HTTP", f"/{route}", lambda: server.call(f"/api/v1/{route}"))
            for page in pages:
                note("Console", f"/{page}", lambda: server.call(f"/{page}"))
            note("MCP", "list_runs", lambda: server.tool("list_runs"))
            note("MCP", "get_result", lambda: server.tool("get_result", run_id=SEED))
            request = {"company_name": "Dunmarrick", "on_escalation": "proceed"}
            note("Subject", "request.brief", lambda: server.by_subject("brief", {**request, "documents": fresh_texts()}))
    return table


def show(table: Table) -> None:
    columns = list(dict.fromkeys(column for row in table.values() for column in row))
    print("\n| | | " + " | ".join(columns) + " |\n" + "|---" * (len(columns) + 2) + "|")
    for labels, row in table.items():
        print("| " + " | ".join([*labels, *(f"{row[it]:,.0f}" if it in row else "" for it in columns)]) + " |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("briefwire", type=Path, help="the binary, from a release build")
    parser.add_argument("--large", type=Path, help="a folder of one company's documents, named after it")
    parser.add_argument("--filings", type=Path, help="FinanceBench's PDFs, with questions.jsonl")
    parser.add_argument("--stored", type=int, help="the runs in the larger store, such as 100000")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as work:
        for part, given in [(features, options.large), (later_work, options.large), (search, options.filings), (stored, options.stored)]:
            if given:
                show(part(options.briefwire.resolve(), given.resolve() if isinstance(given, Path) else given, Path(work)))


if __name__ == "__main__":
    main()
