"""A comparison's figures in words, each marked as what it is. Bounds are rounded outward."""

from collections.abc import Iterator
from decimal import Decimal
from typing import TYPE_CHECKING, NamedTuple

from vcgrowth._comparison.row import Row
from vcgrowth._text.outward import interval_text, rounded_down, rounded_up

if TYPE_CHECKING:
    from vcgrowth._comparison.result import Comparison

LEARNING = {
    "cv": "CV error",
    "certificate": "Certified ≤",
    "method": "By",
    "errors": "Errors",
    "risk": "Risk ≤",
}
CAPACITY = {
    "log2": "log₂ Δ",
    "kind": "Kind",
    "entropy": "Bits/point",
    "dimension": "VC on data",
    "capacity": "In theory",
    "seconds": "Seconds",
}

_UNKNOWN = "-"
_MARKS = {"exact": "", "estimated": "≈ ", "upper bound": "≤ ", "lower bound": "≥ "}


class Table(NamedTuple):
    headings: list[str]
    rows: list[list[str]]


def paragraphs(comparison: "Comparison") -> Iterator[Table | list[str]]:
    """The whole comparison as plain text."""
    for part in comparison._parts():
        heading = [f"{part._target()}, against the rest"] if comparison.classes else []
        choice = [recommendation(part), *assessment(part)] if part.cv else assessment(part)
        if lines := [*heading, *choice]:
            yield lines
        yield _table(part, LEARNING)
        yield [verdict(part)]
    yield _table(comparison, CAPACITY)
    remarks = [
        f"{', '.join(comparison.rows[place].family for place in places)}: {note}"
        for note, places in notes(comparison).items()
    ]
    if remarks := remarks + spending(comparison):
        yield remarks


def _table(comparison: "Comparison", columns: dict[str, str]) -> Table:
    rows = [[row.family, *map(cells(row).__getitem__, columns)] for row in comparison.rows]
    return Table(["Family", *columns.values()], rows)


def notes(comparison: "Comparison") -> dict[str, list[int]]:
    """Each note once, with the places of the families that have it for some class."""
    found: dict[str, list[int]] = {}
    for place in range(len(comparison.rows)):
        rows = (part.rows[place] for part in comparison.classes or [comparison])
        for note in dict.fromkeys(note for row in rows for note in row._reasons()):
            found.setdefault(note, []).append(place)
    return found


def cells(row: Row) -> dict[str, str]:
    shown = dict.fromkeys(LEARNING | CAPACITY, _UNKNOWN) | {"seconds": f"{row.seconds:.1f}"}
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
        shown["risk"] = _bound_text(row.risk_bound)
    if row.cv_error is not None:
        shown["cv"] = rate_text(row.cv_error)
    if row.certificate is not None:
        shown["certificate"] = _bound_text(row.certificate.risk)
        shown["method"] = row.certificate.method
    return shown


def interval(row: Row) -> str | None:
    """That of an estimate of log₂ Δ."""
    if row.log2_kind != "estimated" or row.log2_low is None or row.log2_high is None:
        return None
    return interval_text(row.log2_low, row.log2_high, 2)


def _marked(value: float, places: int, kind: str) -> str:
    write = {"upper bound": rounded_up, "lower bound": rounded_down}.get(kind)
    return _MARKS[kind] + (write(value, places) if write else f"{value:.{places}f}")


def risk_text(bound: float) -> str:
    """Three places, or as many as show two digits."""
    return rounded_up(bound, max(1 - Decimal(repr(float(bound))).adjusted(), 3))


def _bound_text(bound: float) -> str:
    return "vacuous" if bound >= 1 else risk_text(bound)


def rate_text(rate: float) -> str:
    """Three places, or as many as show that a rate is not 0."""
    return f"{rate:.{max(3, -Decimal(rate).adjusted())}f}"


def recommendation(comparison: "Comparison") -> str:
    if (row := comparison.recommended) is None:
        return "No family was cross-validated, so none is recommended."
    return f"Recommended: {row.family}"


def assessment(comparison: "Comparison") -> list[str]:
    """How the recommended row stands against the baseline."""
    row, baseline = comparison.recommended, comparison.baseline
    if baseline is None:
        return []
    constant = f"The baseline, which always names the larger class, errs on {rate_text(baseline)}."
    if row is None or row.cv_error is None:
        return [constant]
    lines = [f"Its cross-validated error is {rate_text(row.cv_error)}. {constant}"]
    if others := sum(each.cv_error is None for each in comparison.rows):
        lines.append(f"{others} of the {len(comparison)} families could not be cross-validated.")
    if row.cv_error >= baseline:
        lines.append("No family did better than the baseline.")
    if row.certificate is None or row.certificate.risk >= 1:
        return [*lines, "Nothing is certified about the risk of the recommended rule."]
    risk = row.certificate.risk
    weak = ", which does not show that it beats the baseline" if risk >= baseline else ""
    return [
        *lines,
        f"The recommended rule has a certified risk of at most {risk_text(risk)}{weak}.",
    ]


def verdict(comparison: "Comparison") -> str:
    chosen, baseline = comparison._chosen(), comparison.baseline
    if chosen is None or chosen.risk_bound is None:
        fitted = any(row.errors is not None for row in comparison.rows)
        reason = "it needs an upper bound on Δ, which a model has only within a family"
        return (
            "Structural risk minimisation has no choice: "
            f"{reason if fitted else 'no family was fitted'}."
        )
    choice = f"Structural risk minimisation chooses {chosen.family}"
    if chosen.risk_bound >= 1:
        return f"{choice}, but every bound is vacuous."
    is_weak = baseline is not None and chosen.risk_bound >= baseline
    weak = ", which is not below the baseline" if is_weak else ""
    return f"{choice}. Its rule's risk is at most {risk_text(chosen.risk_bound)}{weak}."


def spending(comparison: "Comparison") -> list[str]:
    """How η is split."""
    if not (eta := comparison.eta):
        return []
    if not any(row.certificate for part in comparison._parts() for row in part):
        return [f"With probability 1 - {eta:g}, all the risk bounds hold at once."]
    classes, families = len(comparison._parts()), len(comparison.rows)
    among = f"{families} {'family' if families == 1 else 'families'}"
    among += f" times {classes} classes" if classes > 1 else ""
    return [
        f"With probability 1 - {eta:g}, all the certificates hold at once: η is split over "
        f"{among}, {eta / classes / families:.3g} each, and again over the methods of each.",
        "So do all the risk bounds of structural risk minimisation, with an η of their own.",
    ]
