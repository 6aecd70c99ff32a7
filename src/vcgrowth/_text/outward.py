"""Limits with a fixed number of decimals, rounded so that they stay limits."""

import math
from decimal import ROUND_CEILING, ROUND_FLOOR, Decimal, localcontext


def rounded_down(limit: float, places: int) -> str:
    return _fixed(limit, places, ROUND_FLOOR)


def rounded_up(limit: float, places: int) -> str:
    return _fixed(limit, places, ROUND_CEILING)


def interval_text(low: float, high: float, places: int) -> str:
    return f"{rounded_down(low, places)} to {rounded_up(high, places)}"


def _fixed(limit: float, places: int, rounding: str) -> str:
    if not math.isfinite(limit):
        return str(limit)
    with localcontext(rounding=rounding):
        return f"{Decimal(repr(float(limit))):z.{places}f}"
