#!/usr/bin/env python3
"""Prints annual statements anew from the SEC's Financial Statement Data Sets, without their tags,
and compares the figures that Briefwire reads in them with those tags. Needs pandas."""

import argparse
import hashlib
import html
import json
import re
import subprocess
from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import date
from pathlib import Path

import pandas as pd

TITLES = {
    "IS": "Consolidated Statements of Operations",
    "BS": "Consolidated Balance Sheets",
    "CF": "Consolidated Statements of Cash Flows",
}
# The statement of each measure, and the tags that give it. Each of them is accepted.
TAGS = {
    "pretax_income": ("IS", r"IncomeLossFromContinuingOperationsBeforeIncomeTaxes(Extra|Minority)\w+"),
    "operating_income": ("IS", r"OperatingIncomeLoss"),
    "gross_profit": ("IS", r"GrossProfit"),
    "research_expense": ("IS", r"ResearchAndDevelopmentExpense\w*"),
    "net_interest_income": ("IS", r"InterestIncomeExpenseNet"),
    "premiums": ("IS", r"PremiumsEarnedNet\w*"),
    "rental_income": ("IS", r"OperatingLeaseLeaseIncome\w*|OperatingLeasesIncomeStatementLeaseRevenue"),
    "operating_cash_flow": ("CF", r"NetCashProvidedByUsedInOperatingActivities"),
    "capital_expenditure": ("CF", r"PaymentsToAcquire(PropertyPlantAndEquipment|ProductiveAssets)"),
    "cash": ("BS", r"CashAndCashEquivalentsAtCarryingValue|Cash|CashCashEquivalentsRestrictedCashAndRestrictedCashEquivalents"),
    "total_assets": ("BS", r"Assets"),
    "equity": ("BS", r"(StockholdersEquity|PartnersCapital)(IncludingPortionAttributableToNoncontrollingInterest)?"),
    "loans": ("BS", r"LoansAndLeasesReceivableNetReportedAmount|NotesReceivableNet"),
    "deposits": ("BS", r"Deposits"),
}
REVENUE = r"Revenues|RevenueFromContractWithCustomer(Ex|In)cludingAssessedTax|Regulated(AndUnregulated)?OperatingRevenue"
BORROWING = (
    r"(?!Interest|Accounts|Accrued|Deriv|Deferred|Unamort|LiabilitiesOtherThan|Capitalization|\w*(IssuanceCost|Discount)\w*$)"
    r"\w*(Debt|Borrowing|Notes?\w*Payable|Loans?|Lines?OfCredit|CommercialPaper|(Senior|Term|Convertible|Promissory)\w*Note"
    r"|Debenture|BankOverdraft|CreditFacilit)\w*"
)


@dataclass(frozen=True)
class Line:
    tag: str
    label: str
    is_negated: bool
    is_per_share: bool
    values: dict[date, float]


@dataclass(frozen=True)
class Filing:
    cik: int
    name: str
    year_end: date
    statements: dict[str, list[Line]]

    def values(self, statement: str, tags: str, end: date) -> list[float]:
        lines = self.statements[statement]
        return [it.values[end] for it in lines if re.fullmatch(tags, it.tag) and end in it.values]

    def accepted(self, measure: str, end: date) -> list[float]:
        """Empty if its tags do not tell."""
        if measure == "revenue":
            net = self.values("IS", "RevenuesNetOfInterestExpense", end)
            parts = [self.values("IS", tag, end)[:1] for tag in ("InterestIncomeExpenseNet", "NoninterestIncome")]
            of_bank = [parts[0][0] + parts[1][0]] if all(parts) else []
            # Under a total that takes in other income, the sales alone are revenue too.
            tops = [it for it in self.statements["IS"] if re.fullmatch(REVENUE, it.tag) and end in it.values]
            sales = [it.values[end] for it in tops if "other income" not in it.label.lower()]
            totals = sorted(it.values[end] for it in tops)[-1:] + self.values("IS", "Revenues", end)[-1:]
            return net + of_bank or totals + sorted(sales)[-1:]
        if measure == "net_income":
            tags = ("NetIncomeLoss", "NetIncomeLossAvailableToCommonStockholdersBasic")
            if not any(self.values("IS", "NetIncomeLossAttributableTo\\w*Noncontrolling\\w+", end)):
                tags = ("NetIncomeLoss", "ProfitLoss")
            return next(filter(None, (self.values("IS", tag, end) for tag in tags)), [])
        if measure == "debt":
            return self.debt(end)
        return self.values(*TAGS[measure], end)

    def debt(self, end: date) -> list[float]:
        lines, terms = self.statements["BS"], list[float]()
        start = next((at for at, it in enumerate(lines) if it.tag == "Assets"), len(lines))
        group = 0
        for line in lines[start:]:
            if line.tag in ("Liabilities", "LiabilitiesAndStockholdersEquity"):
                break
            if not re.fullmatch(BORROWING, line.tag):
                group = group if re.search("Unamort|Discount|IssuanceCost|FinanceCost", line.tag) else len(terms)
            elif end in line.values:
                is_subtotal = line.label.lower().startswith("total") or sum(terms[group:]) == line.values[end]
                terms[group if is_subtotal else len(terms):] = [line.values[end]]
        return [sum(terms)] if terms else []


def table(folder: Path, name: str) -> pd.DataFrame:
    if (packed := folder / f"{name}.txt.parquet").exists():
        return pd.read_parquet(packed)
    return pd.read_csv(folder / f"{name}.txt", sep="\t", low_memory=False)


def day(number: float) -> date:
    return date.fromisoformat(str(int(number)))


def filings(folder: Path, part: int, count: int, skipped: set[int]) -> list[Filing]:
    """Each company is in one of ten parts, by a hash of its CIK, which also orders them."""
    reports = table(folder, "sub").query("form == '10-K' and nciks == 1").drop_duplicates("cik")
    reports = reports.assign(key=[int(hashlib.sha256(str(it).encode()).hexdigest()[:12], 16) for it in reports.cik])
    reports = reports[(reports.key % 10 == part) & ~reports.cik.isin(skipped)].sort_values("key")
    rows, numbers = (it[it.adsh.isin(reports.adsh)] for it in (table(folder, "pre"), table(folder, "num")))
    rows = rows[rows.stmt.isin(list(TITLES)) & (rows.inpth.astype(int) == 0)].sort_values(["report", "line"])
    numbers = numbers[numbers.coreg.isna() & numbers.value.notna() & (numbers.uom == "USD")]
    values: defaultdict[tuple[str, str, int], dict[date, float]] = defaultdict(dict)
    for it in numbers.itertuples():
        values[it.adsh, it.tag, int(it.qtrs)][day(it.ddate)] = it.value
    found = []
    for report in reports.itertuples():
        statements = {}
        for kind, own in rows[rows.adsh == report.adsh].groupby("stmt"):
            quarters, first = 0 if kind == "BS" else 4, own[own.report == own.report.min()]
            lines = [
                Line(it.tag, str(it.plabel), bool(int(it.negating)), "PerShare" in it.tag or "PerBasic" in it.tag
                     or "PerDiluted" in it.tag, values[report.adsh, it.tag, quarters])
                for it in first.itertuples()
            ]
            statements[kind] = [it for it in lines if day(report.period) in it.values]
        if len(statements) == len(TITLES) and all(statements.values()):
            found.append(Filing(int(report.cik), report.name, day(report.period), statements))
    return found[:count]


def scale_of(filing: Filing) -> tuple[int, str]:
    lines = [line for lines in filing.statements.values() for line in lines if not line.is_per_share]
    amounts = [line.values[filing.year_end] for line in lines]
    for scale, note in ((10**6, "millions"), (10**3, "thousands")):
        if sum(it % scale == 0 for it in amounts) >= 0.9 * len(amounts):
            return scale, note
    return 1, ""


def statement(filing: Filing, kind: str) -> str:
    lines, (scale, note) = filing.statements[kind], scale_of(filing)
    counts = Counter(end for line in lines for end in line.values if end <= filing.year_end)
    ends = sorted((end for end, count in counts.items() if count * 2 > len(lines)), reverse=True)[:3]

    def cell(line: Line, end: date, sign: str) -> str:
        value = line.values.get(end, 0) / (1 if line.is_per_share else scale) * (-1 if line.is_negated else 1)
        digits = f"{abs(value):,.0f}" if value == int(value) else f"{abs(value):,.6f}".rstrip("0")
        return f"<td>{sign}{'—' if value == 0 else digits if value > 0 else f'({digits})'}</td>"

    heads = "".join(f"<th>{end:%B} {end.day}, {end.year}</th>" for end in ends)
    over = "" if kind == "BS" else f"<tr><th></th><th colspan={len(ends)}>Year Ended</th></tr>"
    body = "".join(
        f"<tr><td>{html.escape(line.label)}</td>{''.join(cell(line, end, '' if at else '$') for end in ends)}</tr>"
        for at, line in enumerate(lines)
    )
    note = note and f"<p>(In {note}, except per share amounts)</p>"
    return f"<p>{html.escape(filing.name)}</p><h2>{TITLES[kind]}</h2>{note}<table>{over}<tr><th></th>{heads}</tr>{body}</table>"


def page(filing: Filing) -> str:
    end = filing.year_end
    return (
        "<!doctype html><html lang=en><meta charset=utf-8><p>UNITED STATES SECURITIES AND EXCHANGE COMMISSION</p>"
        "<h1>FORM 10-K</h1><p>ANNUAL REPORT PURSUANT TO SECTION 13 OR 15(d) OF THE SECURITIES EXCHANGE ACT OF 1934</p>"
        f"<p>For the fiscal year ended {end:%B} {end.day}, {end.year}</p><p>{html.escape(filing.name)}</p>"
        "<p>(Exact name of registrant as specified in its charter)</p>"
        "<h2>Item 8. Financial Statements and Supplementary Data</h2>" + "".join(statement(filing, it) for it in TITLES)
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bench", help="the briefwire-bench program")
    parser.add_argument("data", type=Path, help="one quarter's sub, pre and num tables")
    parser.add_argument("out", type=Path, help="where the statements are written")
    parser.add_argument("--part", type=int, choices=range(10), required=True)
    parser.add_argument("--count", type=int, default=1000)
    parser.add_argument("--skip", type=int, nargs="*", default=[], help="CIKs to leave out")
    options = parser.parse_args()
    chosen = filings(options.data, options.part, options.count, set(options.skip))
    options.out.mkdir(parents=True, exist_ok=True)
    jobs = []
    for filing in chosen:
        (file := options.out / f"{filing.cik}.html").write_text(page(filing))
        jobs.append(f"{file}\t{filing.name}\n")
    read = subprocess.run([options.bench, "stated"], input="".join(jobs), text=True, stdout=subprocess.PIPE, check=True)
    tally: Counter[str] = Counter()
    for filing, line in zip(chosen, read.stdout.splitlines(), strict=True):
        stated = set()
        for figure in json.loads(line):
            if figure["measure"] == "segment_revenue":
                tally["segments, which the data cannot tell"] += 1
                continue
            end, value = date.fromisoformat(figure["end"]), float(figure["value"])
            accepted = filing.accepted(figure["measure"], end)
            is_right = figure["currency"] == "USD" and any(abs(value - it) < 0.51 for it in accepted)
            outcome = "as tagged" if is_right else "differs" if accepted else "no such tag"
            tally[outcome] += 1
            stated.add((figure["measure"], end))
            if not is_right:
                print(f"{outcome}: {filing.cik} {figure['measure']} {end} {figure['label']!r} {value:.0f} {accepted}")
        for measure in ("revenue", "net_income"):
            if any(filing.accepted(measure, filing.year_end)):
                is_found = (measure, filing.year_end) in stated
                tally[f"{measure} {'found' if is_found else 'missed'}"] += 1
                if not is_found:
                    print(f"missed: {filing.cik} {measure}")
    print(f"{len(chosen)} companies; " + "; ".join(f"{what}: {count}" for what, count in sorted(tally.items())))


if __name__ == "__main__":
    main()
