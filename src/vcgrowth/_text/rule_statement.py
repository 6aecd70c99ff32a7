"""A rule as a statement about the columns: where it says label 1."""

from collections.abc import Iterable, Sequence
from decimal import Context, Inexact
from typing import NamedTuple

from vcgrowth._base.types import Exact
from vcgrowth._families.balls import BallRule
from vcgrowth._families.boxes import BoxRule
from vcgrowth._families.estimator import EstimatorRule
from vcgrowth._families.hyperplanes import HyperplaneRule
from vcgrowth._families.intervals import IntervalsRule
from vcgrowth._families.polynomials import PolynomialRule
from vcgrowth._families.protocol.proofs import Rule
from vcgrowth._families.stumps import StumpRule
from vcgrowth._families.thresholds import ThresholdRule
from vcgrowth._families.tree_rule import TreeRule
from vcgrowth._text.model_rules import readable_rule
from vcgrowth._text.rule_fields import ROUNDED_DIGITS, product, rounded, rule_fields


class Statement(NamedTuple):
    """An opening, the lines that follow it, and whether a number in them is rounded."""

    lead: str
    lines: list[str]
    rounded: bool = False


def rule_statement(rule: Rule, columns: Sequence[str]) -> Statement:
    if isinstance(rule, TreeRule):
        return Statement("The label is that of the leaf:", rule._lines(columns))
    if isinstance(rule, EstimatorRule):
        if (readable := readable_rule(rule.model, len(columns))) is not None:
            return rule_statement(readable, columns)._replace(rounded=True)
        model = " ".join(repr(rule.model).split())
        return Statement("The label is what this fitted model makes of the columns:", [model])
    context = Context(prec=ROUNDED_DIGITS)
    if (condition := _condition(rule, columns, context)) is not None:
        lead, lines = condition if condition[1] else ("Label 1 nowhere.", [])
        return Statement(lead, lines, bool(context.flags[Inexact]))
    shown = rounded(rule)
    lines = [f"{name}: {text}" for name, text in rule_fields(shown, columns, named=True).items()]
    return Statement("Its parameters:", lines, shown is not rule)


def _condition(rule: Rule, names: Sequence[str], context: Context) -> tuple[str, list[str]] | None:
    def number(value: Exact, sign: str = "-") -> str:
        return f"{context.divide(value.numerator, value.denominator):{sign}g}"

    def ranges(sides: Iterable[tuple[str, Exact, Exact]]) -> list[str]:
        return [f"{number(low)} <= {name} <= {number(high)}" for name, low, high in sides]

    def positive_sum(terms: Iterable[tuple[Exact, str]]) -> tuple[str, list[str]]:
        lines = [f"{number(weight, '+')}{factor}" for weight, factor in terms if weight]
        return "Label 1 where the sum of these terms is positive:", lines

    if isinstance(rule, StumpRule | ThresholdRule):
        name, side = names[getattr(rule, "column", 0)], ">" if rule.above else "<="
        return "Label 1 where:", [f"{name} {side} {number(rule.threshold)}"]
    if isinstance(rule, IntervalsRule):
        return "Label 1 where one of these holds:", ranges((names[0], *x) for x in rule.intervals)
    if isinstance(rule, BoxRule):
        sides = zip(names, rule.low or (), rule.high or (), strict=False)
        return "Label 1 where all of these hold:", ranges(sides)
    if isinstance(rule, HyperplaneRule):
        factors = ["", *(f" * {name}" for name in names)]
        return positive_sum(zip((rule.bias, *rule.weights), factors, strict=True))
    if isinstance(rule, PolynomialRule):
        factors = [f" * {product(term, names)}" if term else "" for term in rule.monomials]
        return positive_sum(zip(rule.coefficients, factors, strict=True))
    if isinstance(rule, BallRule):
        centre = zip(names, rule.centre, strict=True)
        lead = f"Label 1 where the sum of these terms is at most {number(rule.squared_radius)}:"
        return lead, [
            f"({name} {'+' if x < 0 else '-'} {number(max(x, -x))})^2" for name, x in centre
        ]
    return None
