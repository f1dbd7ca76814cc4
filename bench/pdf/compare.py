#!/usr/bin/env python3
"""Compares what the PDF reader makes of each file with what pdftotext (Poppler) does.

    cargo run --release -p briefwire-readers --example dump -- FILE.pdf... DUMPS
    bench/pdf/compare.py DUMPS FILE.pdf...

pdftotext is a second witness and not the truth: it also prints running headers, page numbers and
hidden text, so no reader scores 100%. Its pages of garbage are left out of the first four measures.

words     Of pdftotext's words, the share that the reader has.
numbers   The same for numbers of three digits or more.
order     Of the runs of four words in pdftotext's reading order, the share that the reader has.
          Interleaved columns lower it.
rows      Of the lines that `pdftotext -layout` gives as a label and two or more figures, the share
          whose figures are the last cells of one table row on that page, one in each and in order.
headed    Of the reader's cells that hold a figure, the share that stands under a header cell.
garbage   Pages on which the reader gives mostly characters that English text does not have.
"""

import argparse
import json
import re
import subprocess
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

MEASURES = ("words", "numbers", "order", "rows", "headed")
FIGURE = re.compile(r"[-−(]?\d[\d,.]*\)?%?\)?")
YEAR = re.compile(r"(19|20)\d\d")

Figures = tuple[str, ...]


@dataclass
class Reading:
    """What the reader gave for one file."""

    text: str
    pages: dict[int, str] = field(default_factory=lambda: defaultdict(str))
    rows: dict[int, list[Figures]] = field(default_factory=lambda: defaultdict(list))
    figure_cells: int = 0
    headed_cells: int = 0


def words(text: str) -> list[str]:
    return re.findall(r"[a-z]{2,}", unicodedata.normalize("NFKC", text).lower())


def numbers(text: str) -> list[str]:
    return re.findall(r"\d[\d,.]+\d", text)


def runs(text: str) -> list[str]:
    found = words(text)
    return [" ".join(found[at : at + 4]) for at in range(len(found) - 3)]


def is_garbage(text: str) -> bool:
    shown = "".join(text.split())
    odd = sum(c < " " or "\u0100" <= c < "\u2000" or c >= "\ue000" for c in shown)
    return len(shown) > 50 and odd * 4 > len(shown)


def figure(cell: str) -> str | None:
    """The digits of a cell that holds one figure."""
    bare = re.sub(r"[$€£¥₹\s]", "", cell)
    is_figure = FIGURE.fullmatch(bare) and not YEAR.fullmatch(bare)
    return re.sub(r"\D", "", bare) if is_figure else None


def printed_rows(page: str) -> Iterator[Figures]:
    for line in page.splitlines():
        label, *cells = re.split(r"\s{2,}", line.strip())
        figures = tuple(filter(None, map(figure, cells)))
        if len(figures) > 1 and words(label) and not words(" ".join(cells)):
            yield figures


def load(dump: Path) -> Reading:
    document = json.loads(dump.read_text())
    reading, data = Reading(document["text"]), document["text"].encode()
    for block in document["blocks"]:
        reading.pages[block["page"]] += data[slice(*block["span"])].decode()
        table = block["kind"].get("table") if isinstance(block["kind"], dict) else None
        if not table:
            continue
        header, body = table["rows"][: table["header_rows"]], table["rows"][table["header_rows"] :]
        tops = [range(c["column"], c["column"] + c["width"]) for row in header for c in row["cells"]]
        for row in body:
            cells = [(c["column"], figure(data[slice(*c["span"])].decode())) for c in row["cells"]]
            figures = [(column, digits) for column, digits in cells if digits]
            reading.rows[block["page"]].append(tuple(digits for _, digits in figures))
            reading.figure_cells += len(figures)
            reading.headed_cells += sum(any(at in top for top in tops) for at, _ in figures)
    return reading


def pdftotext(pdf: Path, *options: str) -> list[str]:
    """The pages, with those of garbage left empty."""
    command = ["pdftotext", "-q", *options, str(pdf), "-"]
    text = subprocess.run(command, capture_output=True, check=True).stdout.decode(errors="replace")
    return ["" if is_garbage(page) else page for page in text.split("\f")]


def recall(wanted: Iterable[str], found: Iterable[str]) -> tuple[int, int]:
    counts = Counter(wanted)
    return (counts & Counter(found)).total(), counts.total()


def measure(reading: Reading, flowing: list[str], laid_out: list[str]) -> Counter[str]:
    """For each measure, its hits under its name and its tries under `of NAME`."""
    text = "\n".join(flowing)
    rows = [
        any(row[-len(figures) :] == figures for row in reading.rows[number])
        for number, page in enumerate(laid_out, 1)
        for figures in printed_rows(page)
    ]
    shares = {
        "words": recall(words(text), words(reading.text)),
        "numbers": recall(numbers(text), numbers(reading.text)),
        "order": recall((run for page in flowing for run in runs(page)), runs(reading.text)),
        "rows": (sum(rows), len(rows)),
        "headed": (reading.headed_cells, reading.figure_cells),
    }
    counts = Counter(garbage=sum(map(is_garbage, reading.pages.values())), pages=len(flowing) - 1)
    for name, (hits, tries) in shares.items():
        counts.update({name: hits, f"of {name}": tries})
    return counts


def line(name: str, counts: Counter[str]) -> str:
    shares = (
        f"{counts[it] / counts[f'of {it}']:8.1%}" if counts[f"of {it}"] else f"{'-':>8}"
        for it in MEASURES
    )
    return f"{name[-44:]:44}{counts['pages']:8}{''.join(shares)}{counts['garbage']:8}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("dumps", type=Path, help="holds NAME.json, or FOLDER/NAME.json, for each file")
    parser.add_argument("files", type=Path, nargs="+")
    arguments = parser.parse_args()
    print(f"{'':44}{''.join(f'{name:>8}' for name in ('pages', *MEASURES, 'garbage'))}")
    total: Counter[str] = Counter()
    for pdf in arguments.files:
        name = f"{pdf.parent.name}/{pdf.name}"
        dumps = (arguments.dumps / f"{it}.json" for it in (name, pdf.name))
        # A file that the reader refused counts as empty.
        reading = next((load(dump) for dump in dumps if dump.exists()), Reading(""))
        counts = measure(reading, pdftotext(pdf), pdftotext(pdf, "-layout"))
        total.update(counts)
        print(line(name, counts), flush=True)
    print(line("all", total))


if __name__ == "__main__":
    main()
