"""What the benchmarks of whole briefs share. A corpus has a folder of documents for each company."""

import argparse
from pathlib import Path


def arguments(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("briefwire", type=Path, help="the binary, from a release build")
    parser.add_argument("corpus", type=Path, help="one sub-folder for each company, named after it")
    return parser


def companies(corpus: Path) -> list[tuple[str, Path]]:
    folders = sorted(folder for folder in corpus.iterdir() if folder.is_dir())
    return [(folder.name.replace("-", " ").title(), folder) for folder in folders]


def brief_command(briefwire: Path, company: str, sources: Path, work: Path) -> list[str]:
    folders = ["--sources", str(sources), "--data-dir", str(work / "data"), "--out", str(work / "out")]
    return [str(briefwire), "brief", company, "--offline", *folders]
