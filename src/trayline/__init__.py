"""Place-and-route for a data hall. The names in `__all__` are the Python API; every submodule is private."""

from importlib import import_module
from typing import TYPE_CHECKING

from trayline.model.release import VERSION

if TYPE_CHECKING:
    from trayline.api import check_plan, load_design, load_plan, plan_design, write_package
    from trayline.model.design import Design
    from trayline.model.errors import InputError
    from trayline.model.findings import Finding
    from trayline.model.plan import Plan

__version__ = VERSION
__all__ = [
    "Design",
    "Finding",
    "InputError",
    "Plan",
    "__version__",
    "check_plan",
    "load_design",
    "load_plan",
    "plan_design",
    "write_package",
]
_HOMES = {"Design": "model.design", "Finding": "model.findings", "InputError": "model.errors", "Plan": "model.plan"}


def __getattr__(name: str) -> object:
    """Each is imported when it is first used, so that the command starts quickly."""
    if name not in __all__:
        raise AttributeError(f"module 'trayline' has no attribute {name!r}")
    return getattr(import_module(f"trayline.{_HOMES.get(name, 'api')}"), name)


def __dir__() -> list[str]:
    return __all__
