#!/usr/bin/env python3
"""What a first and a second brief on the same documents store. Needs nats-py."""

import argparse
import asyncio
import json
import subprocess
import tempfile
import time
from pathlib import Path

import nats


async def stored_bytes(data: Path) -> int:
    access = json.loads((data / "broker" / "access.json").read_text())
    client = await nats.connect(access["url"], token=access["token"])
    streams = await client.jetstream().streams_info()
    await client.close()
    return sum(stream.state.bytes for stream in streams)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary")
    parser.add_argument("company")
    parser.add_argument("sources")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        data = Path(scratch, "data")
        common = ["--offline", "--data-dir", str(data)]

        def run(*arguments: str) -> str:
            done = subprocess.run([options.binary, *arguments, *common], capture_output=True, text=True, check=True)
            return done.stdout

        def stored() -> int:
            time.sleep(1)
            return asyncio.run(stored_bytes(data))

        command = [options.binary, "up", "--http", "off", *common]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as workers:
            try:
                assert workers.stdout is not None
                workers.stdout.readline()
                before = 0
                for name in ("first", "second"):
                    run("brief", options.company, "--sources", options.sources, "--id", name, "--out", f"{scratch}/{name}")
                    print(f"{name} brief: {(now := stored()) - before} bytes")
                    before = now
                run("delete", "first", "second")
                print(f"after deleting both: {stored()} bytes")
            finally:
                workers.terminate()


if __name__ == "__main__":
    main()
