"""Which signs of rounding each kind of answer rests on.

Moving points a little keeps every labelling that has a margin, and may add others. So noise can
inflate a count, shatter a set or make a rule possible, but a refutation also holds without it.
"""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from vcgrowth._base.limits import TooLargeError
from vcgrowth._base.types import Indices
from vcgrowth._families.protocol.family import Family
from vcgrowth._families.protocol.lifted import LiftedTrace
from vcgrowth._families.protocol.proofs import Rule
from vcgrowth._families.protocol.trace import Trace
from vcgrowth._points import Points
from vcgrowth._rounding.columns import Survey
from vcgrowth._rounding.rank import curved_rank, flat_rank
from vcgrowth._rounding.rules import algebraic_parts, is_fragile
from vcgrowth._rounding.ties import merged, near_ties
from vcgrowth._rounding.warning import Finding, warn
from vcgrowth._work import Work


def warn_about_counts(subject: object, X: Any) -> None:
    """For an answer about all labellings of a trace, or of a source if that is a data set."""
    if (trace := _trace_of(subject)) is not None:
        warn(_quietly(_behind_counts, trace), X)


def warn_about_families(families: Iterable[Family], points: Points, X: Any) -> None:
    """The same for several families, of which some may not apply to the points."""
    findings: dict[str, Finding] = {}
    for family in families if _has_floats(points) else ():
        try:
            family._check(points)
            found = _quietly(_behind_counts, family._trace_on(points))
        except (TypeError, ValueError):
            continue  # The comparison tells why it does not apply.
        findings = {finding.cause: finding for finding in found} | findings
    warn(list(findings.values()), X)


def warn_about_shattering(subject: object, rows: Indices | slice | None, X: Any) -> None:
    """For the answer that these rows are shattered. None stands for no such answer."""
    if rows is not None and (trace := _trace_of(subject)) is not None:
        warn(_quietly(_behind_shattering, trace, rows), X)


def warn_about_rule(family: Family, points: Points, proof: object, X: Any) -> None:
    """For a separator or a fit. Anything but a rule is a refutation."""
    if isinstance(proof, Rule) and _has_floats(points):
        warn(_quietly(_behind_rule, family._trace_on(points), proof), X)


def _quietly(look: Callable[..., list[Finding]], *arguments: Any) -> list[Finding]:
    """Extreme tables may overflow or pass a limit here. They then show no sign, and never fail."""
    try:
        with np.errstate(all="ignore"):
            return look(*arguments)
    except (TooLargeError, np.linalg.LinAlgError):
        return []


def _has_floats(points: Points) -> bool:
    return points.values.dtype.kind == "f" and len(points) > 1 and points.dim > 0


def _trace_of(subject: object) -> Trace | None:
    trace = subject if isinstance(subject, Trace) else getattr(subject, "trace", None)
    return trace if trace is not None and _has_floats(trace.points) else None


def _sees(trace: Trace) -> str:
    """On a line, the linear families see only order too."""
    on_line = trace.points.dim == 1 and isinstance(trace, LiftedTrace)
    return "order" if on_line else trace.family._abilities.sees


def _behind_counts(trace: Trace) -> list[Finding]:
    if (sees := _sees(trace)) != "values":
        return near_ties(trace.points) if sees == "order" else []
    survey = Survey(trace.points)
    patterns = survey.patterns()
    # Independent points have every labelling, wherever exactly they are.
    if patterns and isinstance(trace, LiftedTrace) and len(trace) <= trace.points.dim + 1:
        dependences = _dependences(trace, survey)
        return survey.noise() + (patterns + dependences if dependences else [])
    return survey.noise() + (patterns or _dependences(trace, survey))


def _dependences(trace: Trace, survey: Survey) -> list[Finding]:
    return [] if survey.is_exact else flat_rank(trace, survey) or curved_rank(trace, survey)


def _behind_shattering(trace: Trace, rows: Indices | slice) -> list[Finding]:
    if (sees := _sees(trace)) == "nothing" or len(witness := trace.take(rows)) < 2:
        return []
    if sees == "order":
        ties = near_ties(witness.points)
        return ties if ties and not _shattered_without(trace, witness, ties[0].columns) else []
    if not isinstance(trace, LiftedTrace):
        return _behind_counts(witness)
    survey, dim = Survey(trace.points), trace.points.dim
    noise = survey.noise()
    if noise and len(witness) <= trace.family._parameters(dim - len(noise[0].columns)):
        noise = []
    if survey.is_exact:
        return noise
    # The dimension is the rank of the monomials, or for planes and balls that of the points.
    curved = trace.family._parameters(dim) > dim + 1
    found = (curved_rank if curved else flat_rank)(trace, survey)
    if curved and not found and len(witness) > trace.family._parameters(dim - 1):
        found = flat_rank(trace, survey)
    return noise + (survey.patterns() + found if found else [])


def _shattered_without(trace: Trace, witness: Trace, columns: list[int]) -> bool:
    """Whether the witness, or the largest set of a line, is as good with near ties merged."""
    if trace.points.dim == 1:
        return len(merged(trace.points, columns).distinct[0]) >= len(witness)
    plain = trace.family._trace_on(merged(witness.points, columns))
    try:
        return len(plain.distinct()) == len(plain) and plain.missing(Work(budget=10**8)) is None
    except TooLargeError:
        return False


def _behind_rule(trace: Trace, rule: Rule) -> list[Finding]:
    if (sees := _sees(trace)) == "nothing":
        return []
    if sees == "order" or not (parts := list(algebraic_parts(rule))):
        return _ties_behind_rule(trace, rule)
    # Looking at the table comes first: it takes a few rows, and the margin takes them all.
    survey = Survey(trace.points)
    noise, others = survey.noise(), survey.patterns() or _dependences(trace, survey)
    if noise and any(is_fragile(part, survey, noise[0].columns) for part in parts):
        return noise + others
    return others if others and any(is_fragile(part, survey, []) for part in parts) else []


def _ties_behind_rule(trace: Trace, rule: Rule) -> list[Finding]:
    if trace.family._abilities.runs_user_code or not (ties := near_ties(trace.points)):
        return []
    plain = trace.family._trace_on(merged(trace.points, ties[0].columns))
    try:
        return [] if plain.realises(rule._labels(trace.points), Work(budget=10**9)) else ties
    except (TooLargeError, ValueError):
        return ties
