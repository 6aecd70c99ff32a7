"""A comparison's figures in words, each marked as what it is. Bounds are rounded outward."""

from decimal import ROUND_CEILING, ROUND_FLOOR, Decimal

from vcgrowth._comparison.row import Row

HEADINGS = {
    "family": "Family",
    "log2": "log₂ Δ",
    "kind": "Kind",
    "entropy": "Bits/point",
    "dimension": "VC on data",
    "capacity": "In theory",
    "errors": "Errors",
    "risk": "Risk ≤",
    "seconds": "Seconds",
}

_UNKNOWN = "-"
_MARKS = {"exact": "", "estimated": "≈ ", "upper bound": "≤ ", "lower bound": "≥ "}


def cells(row: Row) -> dict[str, str]:
    shown = dict.fromkeys(HEADINGS, _UNKNOWN)
    shown |= {"family": row.family, "seconds": f"{row.seconds:.1f}"}
    if row.log2_kind and row.log2 is not None and row.entropy_per_point is not None:
        shown["kind"] = row.log2_kind
        shown["log2"] = _marked(row.log2, 2, row.log2_kind)
        shown["entropy"] = _marked(row.entropy_per_point, 3, row.log2_kind)
    if row.vc_lower is not None:
        meet = row.vc_lower == row.vc_upper
        shown["dimension"] = str(row.vc_lower) if meet else f"{row.vc_lower} to {row.vc_upper}"
    if row.capacity is not None:
        shown["capacity"] = (
            f"{'' if row._family._abilities.capacity_is_exact else '≤ '}{row.capacity}"
        )
    if row.errors is not None:
        shown["errors"] = f"{'' if row.errors_exact else '≤ '}{row.errors}"
    if row.risk_bound is not None:
        shown["risk"] = "vacuous" if row.risk_bound >= 1 else risk_text(row.risk_bound)
    return shown


def _marked(value: float, places: int, kind: str) -> str:
    rounding = {"upper bound": ROUND_CEILING, "lower bound": ROUND_FLOOR}.get(kind)
    return f"{_MARKS[kind]}{Decimal(repr(value)).quantize(Decimal(10) ** -places, rounding)}"


def risk_text(bound: float) -> str:
    exact = Decimal(repr(bound))
    return f"{exact.quantize(Decimal(10) ** min(exact.adjusted() - 1, -3), ROUND_CEILING):f}"


def verdict(chosen: Row | None, eta: float) -> str:
    if chosen is None or chosen.risk_bound is None:
        return "No family was fitted, so structural risk minimisation has no choice."
    choice = f"Structural risk minimisation chooses {chosen.family}"
    if chosen.risk_bound >= 1:
        return f"{choice}, but every bound is vacuous: so few points guarantee nothing."
    return (
        f"{choice}. With probability 1 - {eta:g}, its rule's risk is at most "
        f"{risk_text(chosen.risk_bound)}."
    )
