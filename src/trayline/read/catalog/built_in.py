"""The built-in catalog, built once and then kept beside Python's own bytecode until a source of it changes."""

import os
import pickle
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from trayline.model.catalog import Catalog

Sections = dict[str, dict[str, Any]]
"""By section and id, each entry as the model's value."""

_PACKAGE = Path(__file__).parents[2]
FOLDER = _PACKAGE / "data" / "catalog"
_KEPT = Path(__file__).parent / "__pycache__" / f"catalog.{sys.implementation.cache_tag}.pickle"


@cache
def built_in() -> Sections:
    sources = [*FOLDER.glob("*.yaml"), *_PACKAGE.glob("read/*.py"), *_PACKAGE.glob("model/*.py")]
    stamp = repr(sorted((path.name, (found := path.stat()).st_size, found.st_mtime_ns) for path in sources)).encode()
    with suppress(OSError, EOFError, pickle.UnpicklingError):
        kept_stamp, _, data = _KEPT.read_bytes().partition(b"\n")
        if kept_stamp == stamp:
            kept: Sections = pickle.loads(data)
            return kept
    from trayline.read.catalog import build_sections, built_in_documents

    sections = build_sections(built_in_documents())
    with suppress(OSError):  # a folder that cannot be written costs only time
        part = _KEPT.with_suffix(f".{os.getpid()}")
        part.write_bytes(stamp + b"\n" + pickle.dumps(sections))
        part.replace(_KEPT)
    return sections


def catalog_of(sections: Sections, currency: str = "USD", dollar: float | None = 1.0) -> Catalog:
    return Catalog(
        models=sections["models"] | sections["panels"],
        modules=sections["modules"],
        assemblies=sections["cables"],
        fibers={size.id: size for family in sections["trunks"].values() for size in family} | sections["cords"],
        plates=sections["plates"] | sections["cassettes"],
        currency=currency,
        dollar=dollar,
    )
