"""Numbers and lists as messages and sheets spell them."""

from collections.abc import Iterable


def number(value: float, places: int = 3) -> str:
    """Without trailing zeros or an exponent: 2.5, 1266, 0.045."""
    text = f"{value:.{places}f}"
    text = text.rstrip("0").rstrip(".") if "." in text else text
    return "0" if text == "-0" else text


def metres(value: float) -> str:
    return f"{number(value)} m"


def point(coordinates: Iterable[float]) -> str:
    return f"({', '.join(number(value, 2) for value in coordinates)}) m"


def span(first: int, many: int) -> str:
    return f"{first}-{first + many - 1}" if many > 1 else str(first)


def count(quantity: int, noun: str) -> str:
    plural = {"leaf": "leaves", "switch": "switches"}.get(noun, noun + "s")
    return f"{quantity:,} {noun if quantity == 1 else plural}"


def listing(names: Iterable[str], most: int = 6, last: str = "and") -> str:
    """`a, b and c`, or `a, b and 30 more`."""
    items = list(names)
    if len(items) > most:
        items = [*items[: most - 1], f"{len(items) - most + 1:,} more"]
    return f"{', '.join(items[:-1])} {last} {items[-1]}" if len(items) > 1 else "".join(items)
