"""The result of `certify`."""

from dataclasses import dataclass
from typing import Literal

from vcgrowth._base.results import Result
from vcgrowth._base.types import Indices
from vcgrowth._families.protocol.proofs import Rule
from vcgrowth.bounds import Bound

Method = Literal["growth", "support", "holdout"]


@dataclass(frozen=True, repr=False, eq=False)
class Certificate(Result):
    """With probability 1 − `eta` over the sample, `rule` errs on at most `risk` of new examples.

    Attributes
    ----------
    rule : Rule
    risk : bounds.Bound
        Rounded up, and at most 1.
    method : {"growth", "support", "holdout"}
        The one that gave this rule.
    eta : float
    spent : dict
        The share of η of each method that was tried. They sum to at most `eta`.
    risks : dict
        The risk that each of them proved for its own rule, or None if it found no rule.
    errors, size : int
        The rule's errors on all the rows, and their number.
    support, conflicts : ndarray or None
        For "support": the rows that determine the rule, and the others that conflict with them.
    held_out : ndarray or None
        For "holdout": the rows that the fit did not see.
    held_out_errors : int or None
        The rule's errors on those.
    """

    rule: Rule
    risk: Bound
    method: Method
    eta: float
    spent: dict[Method, float]
    risks: dict[Method, Bound | None]
    errors: int
    size: int
    support: Indices | None = None
    conflicts: Indices | None = None
    held_out: Indices | None = None
    held_out_errors: int | None = None
    # The columns that the rule takes, if it lacks categories that only held-out rows have.
    _columns: Indices | None = None
