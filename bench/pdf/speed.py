#!/usr/bin/env python3
"""Wall time of Briefwire's reader process beside PyMuPDF's plain text, in turns. It needs the package pymupdf.

Briefwire's time includes starting the process, finding tables and writing the result as JSON. PyMuPDF is already imported.
"""

import argparse
import json
import statistics
import subprocess
import time
from pathlib import Path

import pymupdf

REPEATS = 5
LIMITS = dict.fromkeys(
    ["max_request_bytes", "max_json_depth", "max_name_chars", "max_document_bytes", "max_pages", "max_documents", "max_run_bytes"],
    100_000_000,
) | {"max_read_seconds": 120}


def briefwire(binary: Path, file: Path) -> bytes:
    content = file.read_bytes()
    job = json.dumps({"name": file.name, "size": len(content), "limits": LIMITS}).encode()
    reading = subprocess.run([binary, "--internal-read-document"], input=job + b"\n" + content, capture_output=True).stdout
    assert reading.startswith(b'{"Ok"'), reading[:200]
    return reading


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("briefwire", type=Path, help="the binary, from a release build")
    parser.add_argument("files", type=Path, nargs="+")
    options = parser.parse_args()
    for file in options.files:
        own, peer = [], []
        for _ in range(REPEATS):
            started = time.perf_counter()
            briefwire(options.briefwire, file)
            between = time.perf_counter()
            pages = [page.get_text() for page in pymupdf.open(file)]
            own.append(between - started)
            peer.append(time.perf_counter() - between)
        medians = statistics.median(own), statistics.median(peer)
        print(f"{file.name}: {len(pages)} pages, {medians[0]:.3f} s against {medians[1]:.3f} s, ratio {medians[0] / medians[1]:.2f}")


if __name__ == "__main__":
    main()
