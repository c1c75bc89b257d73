"""Numbers as messages write them."""

from decimal import Decimal


def plain(quantity: Decimal) -> str:
    digits = f"{quantity:f}"
    return digits.rstrip("0").removesuffix(".") if "." in digits else digits


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
