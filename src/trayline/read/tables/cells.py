"""The cells of a CSV, TSV or Excel file, as text."""

import csv
import datetime
import io
import posixpath
import re
import warnings
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from trayline.model.errors import InputError, Problem, Where
from trayline.read import limits

DELIMITERS = ",;\t|"
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200e\u200f\u2060\ufeff\x1a\0"))
_RELATIONSHIP_ID = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}id"
_MERGED = re.compile(rb'<(?:\w+:)?mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"')
_UNIT_SHOWN = re.compile(r"(?:[#0,.]+|General) ?(mm|cm|m|ft|in|kW|W|kg|lbs?|dB)")
_PARTLY_STRUCK = re.compile(rb'<c r="([A-Z]+\d+)"[^>]*><is>(?:(?!</is>).)*?<strike(?: val="(?:1|true)")? ?/>', re.S)
_UNCALCULATED = re.compile(rb'<c r="([A-Z]+\d+)"(?: s="\d+")?(?: t="n")?><f[^<]*</f>(?:<v ?/>|<v></v>)?</c>')


class NumberCell(str):
    """A number that a workbook holds as a number, so that its point is certainly a decimal point."""


class DateCell(str):
    """What a workbook holds as a date or a time."""


class StruckCell(str):
    """Text that is struck through."""


class UnsavedFormula(str):
    """A formula whose result was never saved."""


@dataclass(frozen=True)
class Sheet:
    file: str
    name: str = ""
    """Empty for a text file."""
    lines: dict[int, list[str]] = field(default_factory=dict)
    """The rows that hold anything, by number."""
    hidden: bool = False
    delimiter: str = ""
    comments: tuple[str, ...] = ()
    """The cells that have one, such as B7."""

    def where(self, line: int, column: int | None = None) -> Where:
        """The place of a row, or of a cell, whose column counts from 0."""
        if column is None:
            return Where(self.file, line, 1, f"{self.name} row {line}" if self.name else "")
        cell = f"{letters(column)}{line}"
        return Where(self.file, line, column + 1, f"{self.name}!{cell}" if self.name else f"cell {cell}")


def letters(column: int) -> str:
    return (letters(column // 26 - 1) if column >= 26 else "") + chr(65 + column % 26)


def is_workbook(raw: bytes) -> bool:
    return raw.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


def text_sheet(text: str, path: Path, delimiter: str, most: int | None = None) -> Sheet:
    """A delimited file as a sheet. With `most`, it reads only so many rows, and raises no fault."""
    sheet, line, size = Sheet(str(path), delimiter=delimiter), 1, 0
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    try:
        for cells in reader:
            if most is None:
                _within_limits(sheet.where(line), len(sheet.lines), len(cells), size := size + len(cells))
                if any(_holds_whole_rows(cell, delimiter, len(cells)) for cell in cells if reader.line_num > line):
                    raise csv.Error
            if any(cleaned := [_clean(cell) for cell in cells[: limits.COLUMNS]]):
                sheet.lines[line] = cleaned
            if len(sheet.lines) == most:
                break
            line = reader.line_num + 1
    except csv.Error as error:
        if most is None:
            message = "a quotation mark opens in this row and does not close, so the rows below would be lost"
            raise InputError(Problem(sheet.where(line), message, "close it, or remove it")) from error
    return sheet


def _holds_whole_rows(cell: str, delimiter: str, width: int) -> bool:
    """Whether a cell of several lines holds what looks like whole rows."""
    return any(line.count(delimiter) >= max(1, width - 1) for line in cell.splitlines()[1:])


def _clean(cell: str) -> str:
    """A cell without stray spaces, or the guards that keep a spreadsheet from reading text as something else."""
    cell = " ".join((cell if cell.isascii() and cell.isprintable() else cell.translate(_INVISIBLE)).split())
    if cell.startswith('="') and cell.endswith('"'):
        return cell[2:-1]
    return cell[1:] if cell.startswith("'") and "'" not in cell[1:] else cell


def _within_limits(where: Where, rows: int, columns: int, cells: int) -> None:
    sizes = (rows, limits.ROWS, "rows"), (columns, limits.COLUMNS, "columns"), (cells, limits.CELLS, "cells")
    for size, most, noun in sizes:
        if size > most:
            fix = "save only the rows and columns that are needed, in a new file"
            raise InputError(Problem(where, f"the table has more than {most:,} {noun}", fix))


def workbook_sheets(raw: bytes, path: Path) -> list[Sheet]:
    try:
        with warnings.catch_warnings(action="ignore"):  # of styles and extensions that openpyxl does not keep
            return list(_sheets(raw, str(path)))
    except InputError:
        raise
    except Exception as error:  # a damaged workbook raises whatever the zip, XML or style code meets first
        message = "this is not an .xlsx workbook that can be read: it is damaged, has a password, or is of another kind"
        raise InputError(
            Problem(Where(str(path)), message, "save it again as Excel Workbook (.xlsx) or CSV")
        ) from error


def _sheets(raw: bytes, file: str) -> Iterator[Sheet]:
    import openpyxl

    archive = zipfile.ZipFile(io.BytesIO(raw))
    if sum(member.file_size for member in archive.infolist()) > limits.UNZIPPED_BYTES:
        message = f"unzipped, the workbook is larger than {limits.UNZIPPED_BYTES // limits.MB} MB"
        raise InputError(Problem(Where(file), message, "save the sheet that is needed as CSV"))
    parts = {name: archive.read(name) for name in archive.namelist() if name.endswith(".xml")}
    rows, cells = (sum(part.count(tag) for part in parts.values()) for tag in (b"</row>", b"</c>"))
    _within_limits(Where(file), rows, 0, max(cells, sum(part.count(b"</si>") for part in parts.values())))
    is_rich = any(b"<strike" in part and b"<si>" in part for part in parts.values())  # reading its runs is slow
    pages: list[Any] = openpyxl.load_workbook(
        io.BytesIO(raw), read_only=True, data_only=True, keep_links=False, rich_text=is_rich
    ).worksheets
    size, part_names = 0, _sheet_parts(archive)
    for page in pages:
        comments = tuple(_commented(archive, part_names[page.title]))
        sheet = Sheet(file, page.title, hidden=page.sheet_state != "visible", comments=comments)
        page.reset_dimensions()
        for line, found in enumerate(page.iter_rows(), 1):
            if line > 2**20:
                raise ValueError("more rows than a worksheet has")
            if last := max((column for column, cell in enumerate(found, 1) if cell.value is not None), default=0):
                _within_limits(sheet.where(line), len(sheet.lines), last, size := size + last)
                if any(texts := [_shown(cell) for cell in found[:last]]):
                    sheet.lines[line] = texts
        _fill_merged_and_unsaved(sheet, parts[part_names[page.title]])
        yield sheet


def _relationships(archive: zipfile.ZipFile, part: str) -> list[tuple[str, str, str]]:
    """The id, the type and the file of each part that one refers to."""
    folder, name = posixpath.split(part)
    if (listing := posixpath.join(folder, "_rels", f"{name}.rels")) not in archive.namelist():
        return []
    listed = ElementTree.fromstring(archive.read(listing))
    targets = (posixpath.normpath(posixpath.join(folder, each.attrib["Target"])).lstrip("/") for each in listed)
    return [(each.attrib["Id"], each.attrib["Type"], target) for each, target in zip(listed, targets, strict=True)]


def _sheet_parts(archive: zipfile.ZipFile) -> dict[str, str]:
    """The file in the archive that holds each sheet, by the sheet's name."""
    book = next(target for _, kind, target in _relationships(archive, "") if kind.endswith("/officeDocument"))
    targets = {key: target for key, _, target in _relationships(archive, book)}
    sheets = ElementTree.fromstring(archive.read(book)).iterfind("{*}sheets/{*}sheet")
    return {element.attrib["name"]: targets[key] for element in sheets if (key := element.get(_RELATIONSHIP_ID, ""))}


def _commented(archive: zipfile.ZipFile, sheet: str) -> Iterator[str]:
    """A streamed sheet does not tell of its comments. Excel stores a threaded one in this older form too."""
    for _, kind, target in _relationships(archive, sheet):
        if kind.endswith("/comments") and target in archive.namelist():
            comments = ElementTree.fromstring(archive.read(target)).iterfind("{*}commentList/{*}comment")
            yield from (each.attrib["ref"] for each in comments)


def _shown(cell: Any) -> str:
    value = cell.value
    if isinstance(value, list):  # runs of text, each with its own font or else the cell's
        live = _clean("".join(str(run) for run in value if not getattr(run, "font", cell.font).strike))
        return live.strip(" ,;") if live else StruckCell(_clean(str(value)))
    if value is not None and cell.font.strike:
        return StruckCell(_clean(str(value)))
    if value is None or isinstance(value, str):
        return _clean(value or "")
    if isinstance(value, datetime.date | datetime.time | datetime.timedelta):
        return DateCell(str(value).removesuffix(" 00:00:00"))
    if isinstance(value, bool):
        return str(value).lower()
    if unit := _UNIT_SHOWN.fullmatch(re.sub(r'["\\]', "", cell.number_format or "")):
        return f"{value:.15g} {unit[1]}"
    if value == round(value) and re.fullmatch("0+", cell.number_format or ""):
        return NumberCell(f"{round(value):0{len(cell.number_format)}}")
    return NumberCell(f"{value:.15g}")


def _fill_merged_and_unsaved(sheet: Sheet, xml: bytes) -> None:
    """Give each cell of a merged range its value, and mark formulas that have none. A streamed sheet tells neither."""
    from openpyxl.utils.cell import coordinate_to_tuple

    def put(line: int, column: int, text: str) -> None:
        cells = sheet.lines.setdefault(line, [])
        cells += [""] * (min(column, limits.COLUMNS) - len(cells))
        cells[column - 1 : column] = [text]

    for found in _UNCALCULATED.finditer(xml):
        put(*coordinate_to_tuple(found[1].decode()), UnsavedFormula("="))
    for found in _PARTLY_STRUCK.finditer(xml) if b"<strike" in xml else ():  # it joins the runs of inline text
        line, column = coordinate_to_tuple(found[1].decode())
        for text in sheet.lines.get(line, [])[column - 1 : column]:
            put(line, column, StruckCell(text))
    size, width = 0, max(map(len, sheet.lines.values()), default=0)
    for found in _MERGED.finditer(xml):
        (top, left), (bottom, right) = map(coordinate_to_tuple, found[1].decode().split(":"))
        _within_limits(sheet.where(top), 0, 0, size := size + (bottom - top + 1) * max(1, min(right, width) - left + 1))
        for text in sheet.lines.get(top, [])[left - 1 : left]:
            for line in (line for line in range(top, bottom + 1) if line in sheet.lines):
                for column in range(left, min(right, width) + 1):
                    put(line, column, text)
    lines = sorted(sheet.lines.items())
    sheet.lines.clear()
    sheet.lines.update(lines)
