"""A table that has been read: every cell knows its place, and all that was not used is accounted for."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeVar

from pydantic import ValidationError

from trayline.model.assumptions import Affects, Answer, Assumption, Doubt, assumption
from trayline.model.errors import Problem, Where, stop_on
from trayline.model.wiring import Skipped
from trayline.read import values as v
from trayline.read.schema import Schema, problem
from trayline.read.skipped import skipped_rows
from trayline.read.tables.cells import DateCell, Sheet, UnsavedFormula, letters
from trayline.read.tables.header import headed
from trayline.read.tables.kinds import Candidates, TableKind
from trayline.read.tables.numbers import SPEED, decimal_marks, is_bare, respelt
from trayline.read.tables.source import Source
from trayline.words import count, listing, number

S = TypeVar("S", bound=Schema)

_MONTH = "jan|feb|m[aä]r|mrz|apr|ma[yi]|jun|jul|aug|sep|o[ck]t|nov|de[cz]|janv|févr|mars|avr|ene|abr|gen|mrt"
_DATE = re.compile(
    rf"\d\d?[-. /]+(?:{_MONTH})\.?(?:[- /]\d+)?|(?:{_MONTH})[- ]\d\d?"
    r"|\d\d?([-./])\d\d?\1(?:19|20)\d\d|20\d\d-\d\d-\d\d.*",
    re.IGNORECASE,
)
_FORMULA_ERROR = re.compile(r"#(?:REF!|N/A|NAME\?|VALUE!|DIV/0!|NUM!|NULL!|SPILL!|#+)")
_BLANK = re.compile(r"[-\u2013\u2014 ]*|n/?a|none|null", re.IGNORECASE)
_SAMPLE = 500


@dataclass(eq=False)
class Block:
    """The rows of a sheet that stand under one header."""

    sheet: Sheet
    line: int
    headings: Sequence[str]
    candidates: Candidates
    columns: dict[str, int] = field(default_factory=dict)
    """The column that is read for each key."""
    others: dict[str, list[int]] = field(default_factory=dict)
    """By key, further columns that are read: those that agree with the first, or all of a key that has several."""
    units: dict[str, int] = field(default_factory=dict)
    """By key, the column that holds its units."""
    rows: list["Row"] = field(default_factory=list)

    def heading(self, key: str) -> str:
        return self.headings[self.columns[key]]

    def all_of(self, key: str) -> list[int]:
        return [self.columns[key], *self.others.get(key, ())] if key in self.columns else []

    def drop(self, key: str) -> None:
        """Leaves a key's column unread."""
        for each in (self.columns, self.others, self.units):
            each.pop(key, None)

    @property
    def used(self) -> set[int]:
        return {*self.columns.values(), *self.units.values(), *(at for own in self.others.values() for at in own)}


@dataclass(frozen=True, slots=True)
class Row:
    block: Block
    line: int
    cells: Sequence[str]

    def at(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""

    def __getitem__(self, key: str) -> str:
        """A cell's text; empty if the table has no such column."""
        text = self.at(self.block.columns.get(key))
        if not text and key in self.block.others:
            return next(filter(None, map(self.at, self.block.others[key])), "")
        return text

    def filled(self, key: str) -> str:
        """A cell's text, unless it only says that there is none, as `-` and `n/a` do."""
        return "" if not (text := self[key]) or is_blank(text) else text

    def where(self, key: str | None = None) -> Where:
        return self.block.sheet.where(self.line, self.block.columns.get(key or ""))

    def damage(self, key: str) -> Problem | None:
        """What a spreadsheet has done to a cell, if anything. It is not for columns that hold real dates."""
        text = self[key]
        if isinstance(text, DateCell) or _DATE.fullmatch(text):
            message = f'"{text}" is a date: a spreadsheet turns what looks like one, such as 1/2 or 3-1, into a date'
            fix = "format the column as Text and type it again; what was typed cannot be told from the date"
        elif isinstance(text, UnsavedFormula):
            message, fix = "this formula has no saved result", "open the workbook in a spreadsheet and save it again"
        elif _FORMULA_ERROR.fullmatch(text):
            message, fix = f"this cell holds the spreadsheet error {text}", "correct its formula, or type the value"
        else:
            return None
        return Problem(self.where(key), message, fix)


def is_blank(text: str) -> bool:
    return len(text) < 5 and _BLANK.fullmatch(text) is not None


@dataclass
class Table:
    source: Source
    kind: TableKind
    blocks: list[Block] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    """Rows that hold no record, and sheets that were not read."""
    remarks: list[str] = field(default_factory=list)
    """The text of its titles and remarks, which may name a unit or a currency."""
    problems: list[Problem] = field(default_factory=list)
    assumed: list[Assumption] = field(default_factory=list)
    """What its reader has assumed."""
    unitless: dict[str, str] = field(default_factory=dict)
    """By heading, the unit that was taken for numbers that have none."""
    _bad_cells: dict[tuple[str, str], list[tuple[str, Where]]] = field(default_factory=dict)

    @property
    def rows(self) -> list[Row]:
        return [row for block in self.blocks for row in block.rows]

    def skip(self, row: Row, reason: str) -> None:
        self.skipped.append(Skipped(row.where(), reason))

    def pass_over(self, row: Row, column: int, why: str) -> None:
        """Records a cell that is not used. `why` completes "each is ..."."""
        cells = self._bad_cells.setdefault((row.block.headings[column], why), [])
        units = [row.at(at) for key, at in row.block.units.items() if row.block.columns.get(key) == column]
        cells.append((" ".join((row.at(column), *units)).strip(), row.block.sheet.where(row.line, column)))

    def number(self, text: str) -> str:
        """A number, perhaps with a unit, respelt with a decimal point and no marks between thousands."""
        return respelt(text, self._marks)

    @cached_property
    def _marks(self) -> set[str]:
        """Semicolons are used where the decimal mark may be a comma, so with no other sign it may be either."""
        found = decimal_marks({row.at(at) for block in self.blocks for at in block.used for row in block.rows})
        return found or ({",", "."} if any(block.sheet.delimiter == ";" for block in self.blocks) else set())

    def unit(self, row: Row, key: str) -> str | None:
        """The unit of a bare number: from a column of units, or else the heading, or else a title."""
        quantity = self.kind.by_key[key].quantity
        assert quantity
        if typed := row.at(row.block.units.get(key)):
            if len(words := self.kind.words(typed)) == 1 and (unit := quantity.unit_in(words)):
                return unit
            raise v.Invalid(f'"{typed[:30]}" is not a unit of {quantity.noun}', f"write {next(iter(quantity.units))}")
        if (row.block, key) not in self._units:
            said = set(filter(None, map(quantity.unit_in_remark, self.remarks)))
            own = quantity.unit_in(self.kind.words(row.block.heading(key)))
            self._units[row.block, key] = own or (said.pop() if len(said) == 1 else None)
        return self._units[row.block, key]

    @cached_property
    def _units(self) -> dict[tuple[Block, str], str | None]:
        return {}

    def amount(self, row: Row, key: str, usual: str, text: str | None = None) -> float:
        """A cell's quantity in Trayline's own unit. A number that has no unit anywhere is taken to be in `usual`."""
        quantity = self.kind.by_key[key].quantity
        assert quantity
        if damage := row.damage(key) if text is None else None:
            raise v.Invalid(damage.message, damage.fix)
        text = self.number(row[key] if text is None else text)
        if not is_bare(text):
            return quantity.amount(text, "")
        if not (unit := self.unit(row, key)) and len(quantity.units) > 1:
            self.unitless[row.block.heading(key)] = usual
        return quantity.amount(text, unit or usual)

    def speed(self, row: Row, key: str) -> str:
        """A cell of speed, with a unit. A number with none is in Gb/s, or from 1000 up in Mb/s, as in SONiC."""
        if not (text := row[key]).replace(",", "").replace(".", "").isdecimal():
            return str(text)
        text = text.replace(",", "") if re.fullmatch(r"\d{1,3}(?:,000)+", text) else self.number(text)
        unit = self.unit(row, key) or ("mbps" if is_bare(text) and float(text) >= 1000 and text != "1600" else "gbps")
        return f"{number(SPEED.amount(text, unit))}G"

    def records(self, schema: type[S], usual: Mapping[str, str]) -> list[tuple[S, Row]]:
        """Each row as a schema whose fields are named as the keys, or an InputError with every bad cell.

        `usual` has the unit of each quantity, for numbers that have none; and nothing for other numbers.
        """
        found, problems = [], list(self.problems)
        for row in self.rows:
            given, bad = {}, set()
            for key in (key for key in row.block.columns if key in schema.model_fields and row.filled(key)):
                try:
                    given[key] = self._value(row, key, usual)
                except v.Invalid as error:
                    problems.append(Problem(row.where(key), str(error), error.fix))
                    bad.add(key)
            try:
                found.append((schema.model_validate(given), row))
            except ValidationError as error:
                for detail in error.errors(include_url=False):
                    key = str(detail["loc"][0]) if detail["loc"] else ""
                    if detail["type"] != "missing":
                        problems.append(problem(row.where(key), detail))
                    elif key not in bad:
                        problems.append(Problem(row.where(key), f"`{key}` is empty", "fill it in, or remove the row"))
        stop_on(problems)
        return found

    def _value(self, row: Row, key: str, usual: Mapping[str, str]) -> str:
        if key in self.kind.by_key and self.kind.by_key[key].quantity is SPEED:
            return self.speed(row, key)
        if usual.get(key):
            return number(self.amount(row, key, usual[key]), 6)
        if damage := row.damage(key):
            raise v.Invalid(damage.message, damage.fix)
        return self.number(row[key]) if key in usual else str(row[key])

    @property
    def unused(self) -> list[str]:
        """The headings of the columns that hold something, and are neither read nor ignored."""
        found: dict[str, None] = {}
        for block in self.blocks:
            width = max((len(row.cells) for row in block.rows), default=0)
            names = [*block.headings, *[""] * (width - len(block.headings))]
            names = [each or f"column {letters(at)}" for at, each in enumerate(names)]
            known = block.used | {at for typed in self.source.ignore for at in headed(typed, names)}
            for at in (at for at in range(width) if at not in known):
                if not all(is_blank(row.at(at)) for row in block.rows):
                    found[names[at]] = None
        return list(found)

    def assumptions(self) -> list[Assumption]:
        """All that was assumed or left unread. Its reader asks when it has done."""
        unread = [*self._unread_columns(), *self._unread_cells(), *self._unread_comments(), *skipped_rows(self.skipped)]
        return [*self.source.assumptions(), *self.assumed, *self._units_assumed(), *unread]

    def _unread_columns(self) -> Iterator[Assumption]:
        telling = dict(self._telling_columns())
        for heading, key in telling.items():
            message = f'the column "{heading[:40]}" is not read, and its cells look like the {key} of each row.'
            read = Answer(f"It is the {key}", (self.source.setting("columns", key, value=heading),))
            ignore = Answer("Ignore it", (self.source.setting("ignore", value=(heading,)),))
            fix = f"Write {{}} if so, or else `{ignore.settings[0]}`."
            said = assumption(Doubt.UNSETTLED, self.source.where, (heading,), message, read, ignore, fix=fix)
            yield said.affecting(Affects.PARTS, taken=f"leaving out {heading[:40]}")
        if unused := tuple(heading for heading in self.unused if heading not in telling):
            message = f"{count(len(unused), 'column')} not read: {listing((e[:40] for e in unused), 20)}."
            ignore = Answer(
                "Ignore them" if unused[1:] else "Ignore it", (self.source.setting("ignore", value=unused),)
            )
            named = self.source.setting("columns", "KEY", value=unused[0][:40])
            fix = f"Write {{}} for what does not matter. Give any other its meaning, as in `{named}`."
            yield assumption(Doubt.UNREAD, self.source.where, unused, message, ignore, fix=fix)

    def _telling_columns(self) -> Iterator[tuple[str, str]]:
        """Each unused column of which half the cells look like those of a key that no column has, with that key."""
        unused, columns = set(self.unused), self.kind.columns
        for block in self.blocks:
            for at in (at for at, heading in enumerate(block.headings) if heading in unused):
                cells = [row.at(at) for row in block.rows[:_SAMPLE] if not is_blank(row.at(at))]
                for key in (key for key in columns if key not in block.columns):
                    if (suits := columns[key].looks_like) and 0 < len(cells) <= 2 * len([*filter(suits, cells)]):
                        yield block.headings[at], key

    def _unread_cells(self) -> Iterator[Assumption]:
        for (heading, why), cells in self._bad_cells.items():
            texts = listing(dict.fromkeys(f'"{text[:30]}"' for text, _ in cells))
            message = f"{count(len(cells), 'cell')} under {heading} not used, being {why}: {texts}."
            yield assumption(Doubt.UNREAD, cells[0][1], (heading,), message, fix="Correct them, or leave them empty.")

    def _unread_comments(self) -> Iterator[Assumption]:
        sheets = {block.sheet.name: block.sheet for block in self.blocks}.values()
        if cells := tuple(f"{sheet.name}!{cell}" for sheet in sheets for cell in sheet.comments):
            message = f"{count(len(cells), 'comment')} not read, at {listing(cells)}."
            fix = "Put what matters into the cells, and delete the comments."
            yield assumption(Doubt.UNREAD, self.source.where, cells, message, fix=fix)

    def _units_assumed(self) -> Iterator[Assumption]:
        by_unit = defaultdict[str, list[str]](list)
        for heading, unit in self.unitless.items():
            by_unit[unit].append(heading)
        for unit, headings in by_unit.items():
            message = f"the numbers under {listing(headings)} have no unit, and are read in {unit}."
            fix = f'Put the unit in the heading, as in "{headings[0]} ({unit})".'
            yield assumption(Doubt.ASSUMED, self.source.where, tuple(headings), message, fix=fix, taken=unit)
