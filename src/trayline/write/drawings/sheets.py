"""The set of drawings: model space, and the sheets that look at it. A sheet's frame is in metres of paper."""

from collections.abc import Sequence
from dataclasses import dataclass

from trayline.model.geometry import Point
from trayline.model.output import PAPERS
from trayline.model.plan import Plan
from trayline.write.drawings.elevation import true_elevation
from trayline.write.drawings.floor import background, floor_plan, windows
from trayline.write.drawings.notes import LEGEND, around, layers_in, north_arrow
from trayline.write.drawings.shapes import Line, Shape, Text, Window, box, extent, span
from trayline.write.drawings.square import squared

_SCALES = (10, 20, 25, 50, 75, 100, 200, 250, 500, 1000, 2000, 5000, 10_000, 20_000, 50_000, 100_000)
_IMPERIAL_SCALES = (12, 24, 48, 96, 192, 240, 480, 1200, 2400, 6000, 12_000, 24_000, 60_000, 120_000)
_MARGIN, _BLOCK = 0.010, 0.062
_TEXT = 0.0025


@dataclass(frozen=True)
class Sheet:
    number: str
    title: str
    scale: int
    window: Window
    """Of model space."""
    shapes: Sequence[Shape]
    """Those that may be in the window."""


@dataclass(frozen=True)
class DrawingSet:
    plan: Plan
    paper: Point
    model: list[Shape]
    sheets: list[Sheet]
    stamps: Sequence[str]

    @property
    def view(self) -> Window:
        """Where on the paper model space is seen."""
        return _view(self.paper)

    def frame(self, sheet: Sheet) -> list[Shape]:
        """The border, and the title block down the right edge."""
        plan, (width, height) = self.plan, self.paper
        left, right = width - _MARGIN - _BLOCK, width - _MARGIN
        shapes: list[Shape] = [box("title", 2 * _MARGIN, _MARGIN, right - 2 * _MARGIN, height - 2 * _MARGIN)]
        shapes.append(Line("title", ((left, _MARGIN), (left, height - _MARGIN))))
        revision = plan.issue.revision and f"Rev {plan.issue.revision}"
        fields = [
            ("Sheet", f"{sheet.number}, {self.sheets.index(sheet) + 1} of {len(self.sheets)}"),
            ("Scale and units", f"1:{sheet.scale} on {paper_name(plan)}; {plan.drawing.units}"),
            ("Checked and approved by", ""),
            ("Drawn by", "Trayline"),
            ("Revision and date", ", ".join(filter(None, (revision, plan.issue.date))) or "-"),
            ("Title", sheet.title),
            ("Project", plan.name),
            *(("Status", stamp) for stamp in self.stamps),
        ]
        y = _MARGIN
        for name, words in fields:
            for line in reversed(_lines(words, (_BLOCK - 0.004) / (1.1 * _TEXT))):
                shapes += [Text("title", (left + 0.002, y + 0.004), line, 1.1 * _TEXT, centred=False)] * bool(line)
                y += 0.0048
            shapes.append(Text("title", (left + 0.002, y + 0.004), name, 0.7 * _TEXT, centred=False))
            y += 0.007
            shapes.append(Line("title", ((left, y), (right, y))))
        y = height - _MARGIN - 0.008
        if sheet.number.startswith("T-1") and sheet is not self.sheets[0]:  # the whole plan has its own
            shapes += north_arrow("title", (left + _BLOCK / 2, y - 0.007), 0.008, plan.origin.rotation)
            y -= 0.02
            for layer in layers_in(sheet.shapes):
                shapes.append(Line(f"legend {layer}", ((left + 0.002, y), (left + 0.012, y))))
                shapes.append(Text("title", (left + 0.014, y), LEGEND[layer], 0.9 * _TEXT, centred=False))
                y -= 0.005
        unit = 0.3048 if plan.drawing.imperial else 1.0
        bars = (step * 10.0**power * unit for power in range(-1, 6) for step in (1, 2, 5))
        bar = max(each for each in bars if each / sheet.scale <= 0.036)
        shapes.append(box("title", left + 0.002, y - 0.003, bar / sheet.scale, 0.0015, 0.0))
        shapes.append(
            Text("title", (left + 0.004 + bar / sheet.scale, y - 0.002), plan.drawing.length(bar), _TEXT, centred=False)
        )
        return shapes


def paper_name(plan: Plan) -> str:
    return plan.drawing.paper or ("ANSI B" if plan.drawing.imperial else "A3")


def drawing_set(plan: Plan, title: str, stamps: Sequence[str]) -> DrawingSet:
    plan = squared(plan)
    paper, floor = PAPERS[paper_name(plan)], floor_plan(plan)
    view, scales = _view(paper), _IMPERIAL_SCALES if plan.drawing.imperial else _SCALES
    room = view[2] - view[0], view[3] - view[1]
    drawn = floor + around(plan, floor, [*stamps, title])
    whole, shapes = extent(drawn), background(plan) + drawn
    least = 1.02 * max((whole[2] - whole[0]) / room[0], (whole[3] - whole[1]) / room[1])
    scale = next((each for each in scales[1:] if each >= least), round(least) + 1)
    sheets = [Sheet("T-101", "Floor plan", scale, _centred(whole, room, scale), shapes)]
    used = [rack for rack in plan.racks if plan.devices_in[rack.name]]
    if scale > 100:
        near = 48 if plan.drawing.imperial else 50
        parts = windows(whole, used, (room[0] * near, room[1] * near))
        for nth, part in enumerate(parts, 1):
            name = f"Floor plan, part {nth} of {len(parts)}"
            sheets.append(Sheet(f"T-1{nth + 1:02}", name, near, _centred(part, room, near), shapes))
    model, scale = list(shapes), scales[1]
    size = room[0] * scale, room[1] * scale
    cell = max((rack.width for rack in used), default=0.6) + 0.25, max((rack.height for rack in used), default=2) + 0.25
    across, down = max(1, int(size[0] / cell[0])), max(1, int(size[1] / cell[1]))
    top = min(extent(shapes)[1], sheets[0].window[1]) - 1
    in_a_line = max(1, int((whole[2] - whole[0]) / size[0]), int((len(used) / across / down) ** 0.5))
    for nth, start in enumerate(range(0, len(used), across * down)):
        racks = used[start : start + across * down]
        x, y = whole[0] + nth % in_a_line * (size[0] + 0.5), top - nth // in_a_line * (size[1] + 0.5)
        feet = [(x + (n % across + 0.55) * cell[0], y - (n // across + 1) * cell[1] + 0.17) for n in range(len(racks))]
        own = [shape for rack, foot in zip(racks, feet, strict=True) for shape in true_elevation(plan, rack, foot)]
        name = f"Rack elevations, {racks[0].name}" + f" to {racks[-1].name}" * (len(racks) > 1)
        sheets.append(Sheet(f"T-2{nth + 1:02}", name, scale, (x, y - size[1], x + size[0], y), own))
        model += own
    return DrawingSet(plan, paper, model, sheets, stamps)


def _view(paper: Point) -> Window:
    return 2 * _MARGIN + 0.003, _MARGIN + 0.003, paper[0] - _MARGIN - _BLOCK - 0.003, paper[1] - _MARGIN - 0.003


def _centred(box: Window, room: Point, scale: int) -> Window:
    x, y, half_x, half_y = (box[0] + box[2]) / 2, (box[1] + box[3]) / 2, room[0] * scale / 2, room[1] * scale / 2
    return x - half_x, y - half_y, x + half_x, y + half_y


def _lines(text: str, room: float) -> list[str]:
    """Broken at spaces where it can be, into lines of at most `room` text heights."""
    lines = []
    while span(text) > room:
        cut = next(at for at in range(len(text), 0, -1) if span(text[:at]) <= room)
        cut = space if (space := text.rfind(" ", 1, cut + 1)) > 0 else cut
        lines.append(text[:cut])
        text = text[cut:].lstrip()
    return [*lines, text]
