#!/usr/bin/env python3
"""Makes an evidence-only brief of each filing in a table of labels, and compares the figures that it states."""

import argparse
import csv
import json
import subprocess
import tempfile
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path

import corpus

LABELS = Path(__file__).parent.parent / "data" / "held-out-figures.csv"
# A sentence may round what the statement prints.
ROUNDING = 0.005
MEASURES = frozenset(
    "revenue net_income pretax_income operating_income gross_profit research_expense net_interest_income premiums "
    "rental_income operating_cash_flow capital_expenditure cash debt total_assets equity loans deposits "
    "segment_revenue".split()
)


@dataclass(frozen=True)
class Figure:
    field: str
    period: str
    qualifier: str
    value: float

    def is_of(self, label: "Figure") -> bool:
        """A balance may be stated for the end of a fiscal year, and labelled with that day."""
        is_year_end = self.period == f"FY{label.period[:4]}"
        ours, theirs = (set(it.qualifier.lower().split()) for it in (self, label))
        is_same_part = ours == theirs or bool(ours and theirs and (ours <= theirs or theirs <= ours))
        return self.field == label.field and (self.period == label.period or is_year_end) and is_same_part


def stated(briefwire: Path, company: str, filing: Path) -> list[Figure]:
    with tempfile.TemporaryDirectory() as work:
        command = [*corpus.brief_command(briefwire, company, filing, Path(work)), "--model", "none"]
        if subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True).returncode != 0:
            print(f"{filing.name}: no brief")
            return []
        facts = json.loads(Path(work, "out", "brief.json").read_text())["facts"]
    return [
        Figure(fact["field"], fact["period"] or "", fact["qualifier"] or "", fact["value"])
        for fact in facts
        if fact["field"] in MEASURES
    ]


def verdict(figure: Figure, labels: list[Figure]) -> str:
    values = [label.value for label in labels if figure.is_of(label)]
    if not values:
        return "unlabelled"
    return "right" if any(abs(figure.value - value) <= abs(value) * ROUNDING for value in values) else "wrong"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("briefwire", type=Path, help="the binary")
    parser.add_argument("filings", type=Path, help="the folder that holds the labelled files")
    parser.add_argument("--labels", type=Path, default=LABELS)
    options = parser.parse_args()
    filings: dict[tuple[str, str, str], list[Figure]] = defaultdict(list)
    with options.labels.open(newline="") as table:
        for row in csv.DictReader(table):
            label = Figure(row["field"], row["period"], row["qualifier"], float(row["value"]))
            filings[row["file"], row["company"], row["form"]].append(label)
    totals: Counter[str] = Counter()
    for (name, company, form), labels in filings.items():
        verdicts = {it: verdict(it, labels) for it in stated(options.briefwire, company, options.filings / name)}
        totals.update(verdicts.values())
        latest = max(it.period for it in labels if it.field == "net_income")
        found = {it.field for it, said in verdicts.items() if said == "right" and it.period == latest}
        has_both = {"revenue", "net_income"} <= found
        if form != "other":
            totals.update(["periodic reports", *["with revenue and net income"] * has_both])
        print(f"{name}: {dict(Counter(verdicts.values()))}, revenue and net income of {latest}: {has_both}", flush=True)
        for figure, said in verdicts.items():
            if said != "right":
                print(f"  {said}: {figure}")
    print(json.dumps(totals))


if __name__ == "__main__":
    main()
