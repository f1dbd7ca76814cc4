#!/usr/bin/env python3
"""Time and peak memory of an evidence-only brief on each company, and on ten times its documents. Linux only."""

import gzip
import json
import statistics
import subprocess
import tempfile
import time
import zipfile
from pathlib import Path

import corpus

SAMPLE_SECONDS = 0.05


def resident_bytes(pid: int) -> int:
    """Of a process and all below it: the broker and the document readers count too."""
    try:
        lines = Path(f"/proc/{pid}/status").read_text().splitlines()
        own = sum(int(line.split()[1]) * 1024 for line in lines if line.startswith("VmRSS:"))
        tasks = Path(f"/proc/{pid}/task").iterdir()
        children = [int(child) for task in tasks for child in (task / "children").read_text().split()]
    except OSError:
        return 0
    return own + sum(map(resident_bytes, children))


def measure(briefwire: Path, company: str, sources: Path) -> tuple[float, int]:
    with tempfile.TemporaryDirectory() as work:
        return measure_in(briefwire, company, sources, Path(work))


def measure_in(briefwire: Path, company: str, sources: Path, work: Path) -> tuple[float, int]:
    command = [*corpus.brief_command(briefwire, company, sources, work), "--model", "none"]
    started, peak = time.monotonic(), 0
    process = subprocess.Popen(
        command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    while process.poll() is None:
        peak = max(peak, resident_bytes(process.pid))
        time.sleep(SAMPLE_SECONDS)
    if process.returncode != 0:
        raise SystemExit(f"failed: {' '.join(command)}")
    return time.monotonic() - started, peak


def write_copy(original: Path, copy: Path, number: int) -> None:
    """Each copy differs in its bytes, as identical files are read only once."""
    content = original.read_bytes()
    if original.suffix == ".gz":
        copy.write_bytes(gzip.compress(gzip.decompress(content), mtime=number))
    elif zipfile.is_zipfile(original):
        copy.write_bytes(content)
        with zipfile.ZipFile(copy, "a") as archive:
            archive.comment = str(number).encode()
    else:
        copy.write_bytes(content + b"\n" * number)


def multiply(sources: Path, into: Path, times: int) -> None:
    for number in range(1, times + 1):
        folder = into / str(number)
        folder.mkdir()
        for original in sources.iterdir():
            write_copy(original, folder / original.name, number)


def main() -> None:
    parser = corpus.arguments(__doc__)
    parser.add_argument("--runs", type=int, default=3, help="the median is reported")
    parser.add_argument("--tenfold-runs", type=int, default=1)
    options = parser.parse_args()
    for company, sources in corpus.companies(options.corpus):
        runs = [measure(options.briefwire, company, sources) for _ in range(options.runs)]
        seconds = statistics.median(seconds for seconds, _ in runs)
        row = {
            "company": company,
            "seconds": round(seconds, 1),
            "peak_mb": round(max(peak for _, peak in runs) / 1e6),
        }
        if options.tenfold_runs:
            with tempfile.TemporaryDirectory() as many:
                multiply(sources, Path(many), 10)
                runs = [measure(options.briefwire, company, Path(many)) for _ in range(options.tenfold_runs)]
            row["tenfold_time_ratio"] = round(statistics.median(seconds for seconds, _ in runs) / seconds, 1)
            row["tenfold_peak_mb"] = round(max(peak for _, peak in runs) / 1e6)
        print(json.dumps(row), flush=True)


if __name__ == "__main__":
    main()
