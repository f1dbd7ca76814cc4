#!/usr/bin/env python3
"""Times quiet rounds of a watchlist whose fictional sites are on loopback, and prints JSON.

Each company has an address of its own in 127.0.0.0/8, which needs Linux, and ten pages. Half of the sites
answer conditional requests, and the others send every page again. The usual rate for each host holds.
"""
import argparse
import asyncio
import json
import os
import resource
import tempfile
import time
from collections import Counter
from pathlib import Path

PAGES = ["", "pricing", "about", "product", "features", "careers", "leadership", "customers", "changelog", "news"]
PORT = 18471
QUIET = os.environ | {"BRIEFWIRE_LOG": "error"}
replies: Counter[int] = Counter()


def address(number: int) -> str:
    return f"127.1.{number // 250}.{number % 250 + 1}"


def page(host: str, name: str) -> bytes:
    links = " ".join(f'<a href="/{other}">{other}</a>' for other in PAGES)
    words = "".join(f"<p>Part {part} of {name or 'home'} at {host} tells how crews plan their day.</p>" for part in range(30))
    return f"<!doctype html><title>{name} (fictional)</title><nav>{links}</nav><h1>{name} {host}</h1>{words}".encode()


async def answer(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    host = writer.get_extra_info("sockname")[0]
    has_tags = int(host.rsplit(".", 1)[1]) % 2 == 0
    try:
        while head := (await reader.readuntil(b"\r\n\r\n")).decode().lower():
            name = head.split(" ")[1].strip("/")
            status = 404 if name not in PAGES else 304 if has_tags and "if-none-match" in head else 200
            body = page(host, name) if status == 200 else b""
            tag = 'ETag: "1"\r\n' if has_tags else ""
            writer.write(f"HTTP/1.1 {status} -\r\nContent-Type: text/html\r\n{tag}Content-Length: {len(body)}\r\n\r\n".encode() + body)
            replies[status] += 1
    except (asyncio.IncompleteReadError, ConnectionError):
        writer.close()


def bytes_in(folder: Path) -> int:
    return sum(file.stat().st_size for file in folder.rglob("*.blk"))


async def measure(program: str, companies: int, folder: Path) -> None:
    await asyncio.start_server(answer, [address(number) for number in range(companies)], PORT)
    flags = ["--offline", "--model", "none", "--data-dir", str(folder), "--allow-private", "127.1.0.0/16"]

    async def start(*arguments: str) -> asyncio.subprocess.Process:
        return await asyncio.create_subprocess_exec(program, *arguments, *flags, stdout=asyncio.subprocess.PIPE, env=QUIET)

    async def run(*arguments: str) -> list[dict]:
        return json.loads((await (await start(*arguments, "--json")).communicate())[0])

    rows = [f"Firm {number},http://{address(number)}:{PORT}\n" for number in range(companies)]
    (folder / "list.csv").write_text("company,website\n" + "".join(rows))
    workers = await start("up", "--http", "off", "--concurrency", "24")
    try:
        await workers.stdout.readline()
        await run("watchlist", "import", str(folder / "list.csv"))
        while not all(watch["last"] and not watch["checking"] for watch in await run("watchlist", "list")):
            await asyncio.sleep(10)
        for number in (1, 2):
            replies.clear()
            stored, began = bytes_in(folder), time.monotonic()
            watches = await run("watchlist", "check")
            result = {
                "round": number,
                "seconds": round(time.monotonic() - began, 1),
                "bytes_a_company": (bytes_in(folder) - stored) // companies,
                "outcomes": Counter(watch["last"]["outcome"] for watch in watches),
                "sources": sum(watch["last"]["checked"] for watch in watches),
                "replies": replies,
            }
            print(json.dumps(result), flush=True)
    finally:
        workers.terminate()
        await workers.wait()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="the briefwire binary")
    parser.add_argument("--companies", type=int, default=1000)
    options = parser.parse_args()
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    with tempfile.TemporaryDirectory() as scratch:
        asyncio.run(measure(os.path.abspath(options.program), options.companies, Path(scratch)))
