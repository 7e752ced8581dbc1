"""A catalog's sheets of labels."""

from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from trayline.model.geometry import exceeds
from trayline.model.output import LabelStock
from trayline.read import values as v
from trayline.read.schema import Schema


class LabelStockKeys(Schema):
    source: v.Text = ""
    sheet: Annotated[list[v.Size], BeforeValidator(v.both_ends)]
    label: Annotated[list[v.Size], BeforeValidator(v.both_ends)]
    grid: Annotated[list[Annotated[int, Field(ge=1, le=1000)]], BeforeValidator(v.both_ends)]
    margin: Annotated[list[v.Allowance], BeforeValidator(v.both_ends)]
    pitch: Annotated[list[v.Size], BeforeValidator(v.both_ends)]
    zone: v.Size | None = None
    flag: bool = False


def label_stock(name: str, given: LabelStockKeys) -> LabelStock:
    for sheet, label, many, margin, pitch in zip(
        given.sheet, given.label, given.grid, given.margin, given.pitch, strict=True
    ):
        if exceeds(margin + (many - 1) * pitch + label, sheet) or (many > 1 and exceeds(label, pitch)):
            raise v.Invalid("the labels overlap, or run off the sheet", "check the sizes; a bare number is metres")

    pairs: dict[str, Any] = {key: tuple(getattr(given, key)) for key in ("sheet", "label", "grid", "margin", "pitch")}
    return LabelStock(name, **pairs, zone=given.zone and min(given.zone, given.label[1]), flag=given.flag)
