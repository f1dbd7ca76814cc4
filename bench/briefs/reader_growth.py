#!/usr/bin/env python3
"""CPU time of each reader on a generated document, and on one ten times as long. Fails above twelve times."""

import argparse
import json
import resource
import subprocess
from pathlib import Path

import samples

MOST_RATIO = 12
LIMITS = {
    "max_request_bytes": 1 << 20,
    "max_json_depth": 32,
    "max_name_chars": 200,
    "max_document_bytes": 100 << 20,
    "max_pages": 5000,
    "max_read_seconds": 600,
    "max_documents": 1,
    "max_run_bytes": 100 << 20,
}


def spent() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def read(briefwire: Path, name: str, content: bytes) -> tuple[float, int]:
    """The seconds of the process that a run starts for a document, and the length of its text."""
    job, before = json.dumps({"name": name, "limits": LIMITS}).encode(), spent()
    command = [str(briefwire), "--internal-read-document"]
    reading = json.loads(subprocess.run(command, input=job + b"\n" + content, capture_output=True, check=True).stdout)
    if "Ok" not in reading:
        raise SystemExit(f"{name} was not read: {reading['Err']}")
    return spent() - before, len(reading["Ok"]["text"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("briefwire", type=Path, help="the binary, from a release build")
    parser.add_argument("--pages", type=int, default=100, help="the usual size")
    parser.add_argument("--runs", type=int, default=3, help="the least is reported")
    parser.add_argument("--only", default="", help="a part of the samples' names")
    options = parser.parse_args()
    too_slow = []
    for name, make in samples.MAKERS.items():
        if options.only not in name:
            continue
        contents = [make(pages) for pages in [1, options.pages, options.pages * 10]]
        (start_up, _), (usual, text), (tenfold, tenfold_text) = (
            min(read(options.briefwire, name, content) for _ in range(options.runs)) for content in contents
        )
        if tenfold_text < 9 * text:
            raise SystemExit(f"{name}: ten times the input gave only {tenfold_text / text:.1f} times the text")
        row = {"sample": name, "text_kb": text // 1000, "one_page_s": round(start_up, 3), "usual_s": round(usual, 3)}
        print(json.dumps({**row, "tenfold_s": round(tenfold, 3), "ratio": round(tenfold / usual, 1)}), flush=True)
        if tenfold > MOST_RATIO * usual:
            too_slow.append(name)
    if too_slow:
        raise SystemExit(f"over {MOST_RATIO} times: {', '.join(too_slow)}")


if __name__ == "__main__":
    main()
