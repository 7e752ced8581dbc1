"""Place-and-route for a data hall. The `trayline` command is the interface; every submodule is private."""

__version__ = "0.1.0"
__all__ = ["__version__"]
