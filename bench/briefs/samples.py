"""Fictional documents of any size, in each format that Briefwire reads. The same size gives the same bytes."""

import csv
import io
import json
import random
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass

COMPANY = "Quillon"
PRAISE = ["It is easy to use", "The route planner saves us hours", "Support answers quickly", "Setup took a morning"]
BLAME = ["It is slow to load", "The mobile version crashes", "Our invoices came out wrong", "Prices went up again"]
SYLLABLES = ["ba", "ke", "lin", "mor", "nu", "pas", "ri", "sol", "tav", "ven", "wo", "zel"]
OPEN_XML = "http://schemas.openxmlformats.org"

Row = list[str]


def word(dice: random.Random) -> str:
    return "".join(dice.choices(SYLLABLES, k=dice.randint(2, 4)))


def sentences(count: int) -> Iterator[str]:
    dice = random.Random(1)
    for _ in range(count):
        yield f"The {word(dice)} unit sold {dice.randint(2, 900)} presses to {word(dice)} and {word(dice)} in the year."


def reviews(count: int) -> list[Row]:
    """With their header. Few texts are alike, and some cells are empty."""
    dice = random.Random(1)
    rows = [["reviewer", "date", "product", "rating", "review"]]
    for _ in range(count):
        stars = dice.choice([1, 2, 3, 4, 4, 5, 5])
        text = f"{dice.choice(PRAISE if stars > 3 else BLAME)}, for the {word(dice)} {word(dice)} team. We run {dice.randint(2, 90)} {word(dice)} vans."
        reviewer = word(dice).title() if dice.random() < 0.9 else ""
        rows.append([reviewer, f"2025-{dice.randint(1, 12):02}-{dice.randint(1, 28):02}", COMPANY, str(stars), text])
    return rows


def statement(lines: int, seed: int = 0) -> list[Row]:
    dice = random.Random(seed)
    figures = ([word(dice).title(), *(f"{dice.randint(1000, 99999):,}" for _ in range(2))] for _ in range(lines))
    return [["In millions", "2025", "2024"], *figures]


@dataclass(frozen=True)
class Section:
    heading: str
    paragraphs: list[str]
    table: list[Row]


def report(pages: int) -> list[Section]:
    """Many short sections, each with prose and a table."""
    prose = sentences(pages * 24)
    paragraphs = lambda: [" ".join(next(prose) for _ in range(6)) for _ in range(4)]  # noqa: E731
    return [Section(f"Results of region {page}", paragraphs(), statement(10, page)) for page in range(pages)]


def long_table(pages: int) -> list[Section]:
    return [Section("Results by product", [], statement(pages * 40))]


def long_paragraph(pages: int) -> list[Section]:
    return [Section("Results", [" ".join(sentences(pages * 30))], statement(2))]


def each(template: str, items: list[str]) -> str:
    return "".join(map(template.format, items))


def as_html(sections: list[Section], cell: str = "<td>{}</td>", head: str = "") -> bytes:
    def section(it: Section) -> str:
        rows = each("<tr>{}</tr>\n", [f"<td>{row[0]}</td>{each(cell, row[1:])}" for row in it.table])
        return f"<div><h2>{it.heading}</h2>{each('<p>{}</p>', it.paragraphs)}<table>{rows}</table></div>"

    return f"<!doctype html><html><body>{head}{''.join(map(section, sections))}</body></html>".encode()


def as_inline_xbrl(sections: list[Section]) -> bytes:
    context = '<xbrli:context id="c{}"><xbrli:period><xbrli:instant>2025-12-31</xbrli:instant></xbrli:period></xbrli:context>'
    head = each(context, [str(number) for number in range(len(sections))])
    cell = '<td><ix:nonFraction name="us-gaap:Assets" contextRef="c0" unitRef="usd" scale="6">{}</ix:nonFraction></td>'
    return as_html(sections, cell, f'<div style="display:none"><ix:header><ix:resources>{head}</ix:resources></ix:header></div>')


def as_markdown(sections: list[Section]) -> bytes:
    def section(it: Section) -> str:
        header, *body = (" | ".join(row) for row in it.table)
        return "\n\n".join([f"## {it.heading}", *it.paragraphs, "\n".join([header, "--|--|--", *body])])

    return "\n\n".join(map(section, sections)).encode()


def wrapped(paragraph: str) -> list[str]:
    words = paragraph.split()
    return [" ".join(words[at : at + 14]) for at in range(0, len(words), 14)]


def as_text(sections: list[Section]) -> bytes:
    def section(it: Section) -> str:
        table = "\n".join(f"{label:<24}{this:>12}{last:>12}" for label, this, last in it.table)
        return "\n\n".join([it.heading, *("\n".join(wrapped(text)) for text in it.paragraphs), table])

    return "\n\n".join(map(section, sections)).encode()


def as_pdf(sections: list[Section]) -> bytes:
    lines: list[Row] = []
    for it in sections:
        lines += [[it.heading], [], *([line] for text in it.paragraphs for line in [*wrapped(text), ""]), *it.table, []]
    pages = [lines[at : at + 56] for at in range(0, len(lines), 56)]
    kids = " ".join(f"{4 + 2 * number} 0 R" for number in range(len(pages)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}/MediaBox[0 0 612 792]/Resources<</Font<</F 3 0 R>>>>>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
    ]
    for page in pages:
        drawn = "\n".join(
            f"BT /F 9 Tf {x} {740 - 12 * at} Td ({text}) Tj ET"
            for at, line in enumerate(page)
            for x, text in zip([60, 340, 440], line)
        )
        objects.append(f"<</Type/Page/Parent 2 0 R/Contents {len(objects) + 2} 0 R>>")
        objects.append(f"<</Length {len(drawn)}>>\nstream\n{drawn}\nendstream")
    file, places = io.StringIO(), ""
    file.write("%PDF-1.4\n")
    for number, body in enumerate(objects, 1):
        places += f"{file.tell():010} 00000 n \n"
        file.write(f"{number} 0 obj\n{body}\nendobj\n")
    size = len(objects) + 1
    file.write(f"xref\n0 {size}\n0000000000 65535 f \n{places}trailer\n<</Size {size}/Root 1 0 R>>\nstartxref\n{file.tell()}\n%%EOF")
    return file.getvalue().encode()


def package(main: str, parts: dict[str, str]) -> bytes:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in {"_rels/.rels": relations("officeDocument", [main]), **parts}.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return file.getvalue()


def relations(kind: str, targets: list[str]) -> str:
    relation = f'<Relationship Id="r{{}}" Type="{OPEN_XML}/officeDocument/2006/relationships/{kind}" Target="{{}}"/>'
    listed = "".join(relation.format(number, target) for number, target in enumerate(targets))
    return f'<Relationships xmlns="{OPEN_XML}/package/2006/relationships">{listed}</Relationships>'


def office_markup(section: Section, prefix: str) -> str:
    paragraph = "<w:p><w:r><w:t>{}</w:t></w:r></w:p>"
    rows = each("<w:tr>{}</w:tr>", [each(f"<w:tc>{paragraph}</w:tc>", row) for row in section.table])
    return f"{each(paragraph, [section.heading, *section.paragraphs])}<w:tbl>{rows}</w:tbl>".replace("w:", prefix)


def as_docx(sections: list[Section]) -> bytes:
    body = "".join(office_markup(section, "w:") for section in sections)
    document = f'<w:document xmlns:w="{OPEN_XML}/wordprocessingml/2006/main"><w:body>{body}</w:body></w:document>'
    return package("word/document.xml", {"word/document.xml": document})


def as_pptx(sections: list[Section]) -> bytes:
    names = [f"slides/slide{number}.xml" for number in range(len(sections))]
    listed = each('<p:sldId r:id="r{}"/>', [str(number) for number in range(len(names))])
    parts = {
        "ppt/presentation.xml": f"<p:presentation><p:sldIdLst>{listed}</p:sldIdLst></p:presentation>",
        "ppt/_rels/presentation.xml.rels": relations("slide", names),
    }
    for name, section in zip(names, sections):
        text, table = office_markup(section, "a:").split("<a:tbl>")
        shapes = f"<p:sp><p:txBody>{text}</p:txBody></p:sp><p:graphicFrame><a:tbl>{table}</p:graphicFrame>"
        parts[f"ppt/{name}"] = f"<p:sld><p:cSld><p:spTree>{shapes}</p:spTree></p:cSld></p:sld>"
    return package("ppt/presentation.xml", parts)


def as_xlsx(sheets: list[list[Row]]) -> bytes:
    names = [f"worksheets/sheet{number}.xml" for number in range(len(sheets))]
    listed = "".join(f'<sheet name="Sheet {at}" sheetId="{at + 1}" r:id="r{at}"/>' for at in range(len(names)))
    parts = {
        "xl/workbook.xml": f'<workbook xmlns:r="{OPEN_XML}/officeDocument/2006/relationships"><sheets>{listed}</sheets></workbook>',
        "xl/_rels/workbook.xml.rels": relations("worksheet", names),
    }
    for name, rows in zip(names, sheets):
        data = each("<row>{}</row>", [each('<c t="inlineStr"><is><t>{}</t></is></c>', row) for row in rows])
        parts[f"xl/{name}"] = f"<worksheet><sheetData>{data}</sheetData></worksheet>"
    return package("xl/workbook.xml", parts)


def as_csv(rows: list[Row]) -> bytes:
    file = io.StringIO()
    csv.writer(file, lineterminator="\n").writerows(rows)
    return file.getvalue().encode()


def objects(count: int) -> list[dict[str, str]]:
    header, *rows = reviews(count)
    return [dict(zip(header, row)) for row in rows]


def as_yaml(records: list[dict[str, str]]) -> bytes:
    return each("- {}\n", ["\n  ".join(f'{key}: "{value}"' for key, value in it.items()) for it in records]).encode()


def company_facts(concepts: int) -> bytes:
    values = [{"end": f"{year}-12-31", "val": year * 1000, "fy": year, "form": "10-K"} for year in range(1990, 2026)]
    facts = {f"Concept{number}": {"units": {"USD": values}} for number in range(concepts)}
    return json.dumps({"cik": 1, "entityName": COMPANY, "facts": {"us-gaap": facts}}).encode()


def as_mhtml(sections: list[Section]) -> bytes:
    head = 'MIME-Version: 1.0\nContent-Type: multipart/related; boundary="part"\n\n--part\nContent-Type: text/html\n\n'
    return head.encode() + as_html(sections) + b"\n--part--\n"


def as_submission(sections: list[Section]) -> bytes:
    head = "<SEC-DOCUMENT>\n<SEC-HEADER>\n</SEC-HEADER>\n<DOCUMENT>\n<TYPE>10-K\n<TEXT>\n"
    return head.encode() + as_html(sections) + b"\n</TEXT>\n</DOCUMENT>\n</SEC-DOCUMENT>\n"


Maker = Callable[[int], bytes]


def joined(shape: Callable[[int], list[Section]], write: Callable[[list[Section]], bytes]) -> Maker:
    return lambda pages: write(shape(pages))


# Each takes a size in pages, or in about as much text.
MAKERS: dict[str, Maker] = {
    **{
        f"{shape.__name__}.{extension}": joined(shape, write)
        for extension, write in [("pdf", as_pdf), ("html", as_html), ("docx", as_docx), ("md", as_markdown), ("txt", as_text)]
        for shape in [report, long_table, long_paragraph]
    },
    "report.pptx": joined(report, as_pptx),
    "report.mhtml": joined(report, as_mhtml),
    "inline_xbrl.html": joined(report, as_inline_xbrl),
    "submission.txt": joined(report, as_submission),
    "sheets.xlsx": lambda pages: as_xlsx([statement(40, page) for page in range(pages)]),
    "reviews.xlsx": lambda pages: as_xlsx([reviews(pages * 20)]),
    "reviews.csv": lambda pages: as_csv(reviews(pages * 20)),
    "tables.csv": lambda pages: as_csv([row for page in range(pages) for row in [*statement(40, page), []]]),
    "reviews.json": lambda pages: json.dumps(objects(pages * 20)).encode(),
    "reviews.jsonl": lambda pages: "\n".join(map(json.dumps, objects(pages * 20))).encode(),
    "reviews.yaml": lambda pages: as_yaml(objects(pages * 20)),
    "company_facts.json": lambda pages: company_facts(pages * 4),
    "transcript.json": lambda pages: json.dumps({"text": "\n\n".join(sentences(pages * 30))}).encode(),
}
