#!/usr/bin/env python3
"""Time, peak memory and sizes of an evidence-only brief on a generated file of reviews. Linux only."""

import argparse
import json
import subprocess
import tempfile
from pathlib import Path

import samples
from reader_growth import spent
from speed import measure_in

REVIEWS_A_PAGE = 20


def run(briefwire: Path, name: str, rows: int, work: Path) -> dict[str, float]:
    file, out = work / "sources" / name, work / "out"
    file.parent.mkdir()
    file.write_bytes(samples.MAKERS[name](rows // REVIEWS_A_PAGE))
    before = spent()
    seconds, peak = measure_in(briefwire, samples.COMPANY, file.parent, work)
    briefed = spent()
    subprocess.run([str(briefwire), "verify", str(out), "--offline"], stdout=subprocess.DEVNULL, check=True)
    if f"Of {rows} reviews" not in (out / "brief.md").read_text():
        raise SystemExit(f"the brief does not count {rows} reviews")
    return {
        "rows": rows,
        "file_mb": round(file.stat().st_size / 1e6, 1),
        "seconds": round(seconds, 1),
        "cpu_seconds": round(briefed - before, 1),
        "peak_mb": round(peak / 1e6),
        "html_kb": (out / "brief.html").stat().st_size // 1000,
        "json_kb": (out / "brief.json").stat().st_size // 1000,
        "verify_cpu_seconds": round(spent() - briefed, 1),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("briefwire", type=Path, help="the binary, from a release build")
    parser.add_argument("--rows", type=int, nargs="+", default=[2_000, 20_000, 200_000], help="multiples of 20")
    parser.add_argument("--format", choices=["csv", "xlsx", "json", "jsonl", "yaml"], default="csv")
    options = parser.parse_args()
    for rows in options.rows:
        with tempfile.TemporaryDirectory() as work:
            print(json.dumps(run(options.briefwire, f"reviews.{options.format}", rows, Path(work))), flush=True)


if __name__ == "__main__":
    main()
