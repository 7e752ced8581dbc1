"""The lines and words of model space, as R2010 tags.

ezdxf makes the document, its tables, blocks and sheets. A large hall has some hundred thousand vertices, each of which
it would make an object of; so these three plain kinds of entity are written here, with handles that it hands out.
"""

from collections.abc import Iterable, Sequence

from ezdxf.document import Drawing

from trayline.model.geometry import Point, Point3

Tags = Sequence[tuple[int, str]]
_END_OF_ENTITIES = "  0\nENDSEC\n  0\nSECTION\n  2\nOBJECTS\n"


class Entities:
    def __init__(self, doc: Drawing) -> None:
        self._handle, self._owner = doc.entitydb.handles.next, doc.modelspace().block_record_handle
        self._made: list[str] = []

    def line(self, points: Iterable[Point], closed: bool, layer: str, colour: int | None, more: Tags) -> None:
        corners = [f" 10\n{x}\n 20\n{y}\n" for x, y in points]
        head = self._start("LWPOLYLINE", layer) + (f" 62\n{colour}\n" if colour else "")
        self._made.append(
            f"{head}100\nAcDbPolyline\n 90\n{len(corners)}\n 70\n{closed:d}\n{''.join(corners)}{_text(more)}"
        )

    def run(self, points: Iterable[Point3], layer: str, more: Tags) -> None:
        head = "100\nAcDb3dPolyline\n 66\n1\n 10\n0.0\n 20\n0.0\n 30\n0.0\n 70\n8\n"
        self._made.append(self._start("POLYLINE", layer) + head + _text(more))
        for x, y, z in points:
            vertex = f"100\nAcDbVertex\n100\nAcDb3dPolylineVertex\n 10\n{x}\n 20\n{y}\n 30\n{z}\n 70\n32\n"
            self._made.append(self._start("VERTEX", layer) + vertex)
        self._made.append(self._start("SEQEND", layer))

    def words(
        self, text: str, at: Point, height: float, rotation: float, centred: bool, layer: str, style: str
    ) -> None:
        """`at` is halfway up the text, at its centre or its start."""
        first, second = (f" {10 + n}\n{at[0]}\n {20 + n}\n{at[1]}\n {30 + n}\n0.0\n" for n in (0, 1))
        look = f" 40\n{height}\n  1\n{text}\n 50\n{rotation}\n  7\n{style}\n 72\n{centred:d}\n"
        self._made.append(f"{self._start('TEXT', layer)}100\nAcDbText\n{first}{look}{second}100\nAcDbText\n 73\n2\n")

    def within(self, document: str) -> str:
        """They go after the document's own entities."""
        before, end, after = document.rpartition(_END_OF_ENTITIES)
        assert end
        return "".join((before, *self._made, end, after))

    def _start(self, kind: str, layer: str) -> str:
        return f"  0\n{kind}\n  5\n{self._handle()}\n330\n{self._owner}\n100\nAcDbEntity\n  8\n{layer}\n"


def _text(tags: Tags) -> str:
    return "".join([f"{code}\n{value}\n" for code, value in tags])
