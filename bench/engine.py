#!/usr/bin/env python3
"""Medians of `briefwire bench`, start-up and idle memory. Linux only. Prints a JSON line for each."""

import argparse
import json
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import product
from pathlib import Path

ROLES = ["orchestrator", "researcher", "analyst", "synthesis", "quality-gate", "publisher"]
REPEATS = 3
STORED_RUNS = 10_000
IDLE_SECONDS = 12
WORKER_STARTS = 21


def bench(binaries: Path, *flags: str) -> dict[str, float]:
    command = [str(binaries / "briefwire"), "bench", "--offline", *flags]
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def medians(reports: list[dict[str, float]]) -> dict[str, float]:
    return {key: statistics.median(report[key] for report in reports) for key in reports[0]}


def show(name: str, result: object) -> None:
    print(json.dumps({name: result}), flush=True)


@contextmanager
def serving(*command: object) -> Iterator[subprocess.Popen[bytes]]:
    """Yields once the program has printed that it is ready."""
    words = [*map(str, command), "--offline"]
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        try:
            assert process.stdout and process.stdout.readline().startswith(b"ready")
            yield process
        finally:
            process.terminate()


@contextmanager
def broker(binaries: Path, store: str) -> Iterator[str]:
    """Yields its address."""
    with serving(binaries / "briefwire", "up", "--data-dir", store):
        access = json.loads(Path(store, "broker/access.json").read_text())
        yield access["url"].replace("://", f"://{access['token']}@")


def start_up_ms(binaries: Path, store: str) -> dict[str, float]:
    started, workers = time.monotonic(), []
    with broker(binaries, store) as url:
        with_broker = time.monotonic() - started
        for _ in range(WORKER_STARTS):
            started = time.monotonic()
            with serving(binaries / "briefwire-orchestrator", "--nats-url", url):
                workers.append(time.monotonic() - started)
    return {"worker": round(statistics.median(workers) * 1000, 1), "with_broker": round(with_broker * 1000, 1)}


def throughput(binaries: Path) -> None:
    for name, flags in [("flushing", []), ("lazy", ["--lazy-flush"])]:
        show(name, medians([bench(binaries, *flags) for _ in range(REPEATS)]))


def scaling(binaries: Path) -> None:
    for slots, workers in product((2, 4), (1, 8)):
        all_slots = slots * workers
        sizes = ["--runs", str(30 * all_slots), "--at-a-time", str(5 * all_slots), "--workers", str(workers)]
        flags = [*sizes, "--slots", str(slots), "--step-milliseconds", "500"]
        show(f"workers_{workers}_slots_{slots}", medians([bench(binaries, *flags) for _ in range(REPEATS)]))


def storage(binaries: Path) -> None:
    with tempfile.TemporaryDirectory() as full, tempfile.TemporaryDirectory() as empty:
        show("batch", bench(binaries, "--batch", "--runs", str(STORED_RUNS), "--store", full))
        start_up_ms(binaries, empty)
        # In turns, so that a change in the disk's speed meets both alike.
        turns = [[start_up_ms(binaries, store) for store in (empty, full)] for _ in range(REPEATS)]
        show("start_up_ms", {"empty": medians([it[0] for it in turns]), "stored": medians([it[1] for it in turns])})
        rates = [[bench(binaries, *flags)["runs_per_s"] for flags in ([], ["--store", full])] for _ in range(REPEATS)]
        show("runs_per_s", medians([{"empty": turn[0], "stored": turn[1]} for turn in rates]))


def memory(binaries: Path) -> None:
    with tempfile.TemporaryDirectory() as store, broker(binaries, store) as url:
        for role in ROLES:
            with serving(binaries / f"briefwire-{role}", "--nats-url", url, "--metrics", "127.0.0.1:0") as worker:
                time.sleep(IDLE_SECONDS)
                status = Path(f"/proc/{worker.pid}/status").read_text().splitlines()
                kilobytes = next(int(line.split()[1]) for line in status if line.startswith("VmRSS:"))
                show(f"idle_mb_{role}", round(kilobytes * 1024 / 1e6, 1))


def main() -> None:
    parts = {part.__name__: part for part in (throughput, scaling, storage, memory)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binaries", type=Path, help="the folder of a release build")
    parser.add_argument("--only", choices=parts, action="append")
    options = parser.parse_args()
    for name in options.only or parts:
        parts[name](options.binaries)


if __name__ == "__main__":
    main()
