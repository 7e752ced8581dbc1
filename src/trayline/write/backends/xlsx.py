"""An Excel workbook in which text stays text, and whose bytes do not depend on the clock.

XlsxWriter makes the workbook with its headers. The rows beneath them are put in here, at a sixth of its cost a cell.
"""

import datetime
import io
import math
import re
from collections.abc import Sequence
from functools import cache
from typing import Any
from xml.sax.saxutils import escape
from zipfile import ZipFile

import xlsxwriter
from xlsxwriter.utility import xl_col_to_name

from trayline.write.tables.csv_files import Cell, Rows

_SAMPLE_ROWS = 300
_LONGEST_TEXT = 32_767
_CELL = '<c r="%s%d"%s%s</c>'
_NEEDS_A_CODE = re.compile(r"_(?=x[0-9A-Fa-f]{4}_)|[\x00-\x08\x0b-\x1f\ufffe\uffff]")


class Book:
    def __init__(self, title: str, stamps: Sequence[str] = ()) -> None:
        self._out, self._title, self._stamps = io.BytesIO(), title, stamps
        self._book: Any = xlsxwriter.Workbook(self._out, {"in_memory": True})
        self._book.set_properties({"title": title, "created": datetime.datetime(2000, 1, 1)})
        self._head = self._book.add_format({"bold": True, "bg_color": "#D9E1EA", "bottom": 1})
        self._text = self._book.add_format({"num_format": "@"})
        self._money = self._book.add_format({"num_format": "#,##0.00"})
        self._bodies: dict[str, list[Sequence[Cell]]] = {}

    def sheet(self, name: str, rows: Rows) -> None:
        """The first row is the header."""
        sheet, heads, body = self._book.add_worksheet(name), list(map(str, next(rows))), list(rows)
        self._bodies[f"xl/worksheets/sheet{len(self._bodies) + 1}.xml"] = body
        for column, head in enumerate(heads):
            sample = [row[column] for row in body[:_SAMPLE_ROWS] if row[column] is not None]
            wide = min(70, max(len(head) + 4, *(len(str(cell)) + 2 for cell in (*sample, ""))))
            style = self._money if "price" in head else None
            sheet.set_column(column, column, wide, self._text if any(isinstance(e, str) for e in sample) else style)
            sheet.write_string(0, column, head, self._head)
        sheet.freeze_panes(1, 1)
        sheet.autofilter(0, 0, len(body), len(heads) - 1)
        sheet.set_landscape()
        sheet.fit_to_pages(1, 0)
        sheet.repeat_rows(0)
        sheet.set_header(f"&L{self._title[:90].replace('&', '&&')}&C&B{'. '.join(self._stamps)}&R&A")
        sheet.set_footer("&Rpage &P of &N")
        if self._stamps:
            sheet.set_tab_color("#C00000")

    def finish(self) -> bytes:
        self._book.close()
        with ZipFile(self._out) as empty, ZipFile(out := io.BytesIO(), "w") as full:
            for entry in empty.infolist():
                data = empty.read(entry)
                if body := self._bodies.get(entry.filename):
                    data = _filled(data.decode(), body).encode()
                full.writestr(entry, data, compresslevel=2)
        return out.getvalue()


def _filled(sheet: str, body: Sequence[Sequence[Cell]]) -> str:
    """Each cell takes its column's style."""
    spans = re.findall(r'<col min="(\d+)" max="(\d+)"[^>]*?( style="\d+")', sheet)
    styles = {
        n - 1: style.replace("style", "s") for first, last, style in spans for n in range(int(first), int(last) + 1)
    }
    columns = [(xl_col_to_name(n), styles.get(n, "")) for n in range(len(body[0]))]
    content, rows = cache(_content), []
    for line, row in enumerate(body, 2):
        cells = zip(columns, map(content, row), strict=True)
        rows.append(
            f'<row r="{line}">{"".join([_CELL % (name, line, style, e) for (name, style), e in cells if e])}</row>'
        )
    sheet = re.sub(r'<dimension ref="[^"]*"', f'<dimension ref="A1:{columns[-1][0]}{len(body) + 1}"', sheet, count=1)
    return sheet.replace("</sheetData>", "".join(rows) + "</sheetData>", 1)


def _content(cell: Cell) -> str:
    if not isinstance(cell, str):
        return f"><v>{cell:.16g}</v>" if cell is not None and math.isfinite(cell) else ""
    text = _NEEDS_A_CODE.sub(lambda found: f"_x{ord(found[0]):04X}_", escape(cell[:_LONGEST_TEXT]))
    return text and f' t="inlineStr"><is><t xml:space="preserve">{text}</t></is>'
