"""One question, put to every method that can answer it."""

from collections.abc import Callable
from typing import Any

from vcgrowth._base.limits import TooLargeError
from vcgrowth.bounds._balls import precise
from vcgrowth.bounds._catalogue import CATALOGUE, method_for, options_of
from vcgrowth.bounds._relative import ErrorDependent


def options_for(method: str, options: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if name in options_of(method)}


def assumptions(method: str) -> str:
    return CATALOGUE[method].assumptions


def is_two_sided(method: str, growth: Any, options: dict[str, Any]) -> bool:
    with precise():
        return method_for(method, growth, options_for(method, options)).is_two_sided()


def depends_on_errors(method: str) -> bool:
    return issubclass(CATALOGUE[method], ErrorDependent)


def methods_for(growth: Any) -> list[str]:
    """Those that apply to a number of rules, or to a growth function with its capacity."""
    return [
        name for name, kind in CATALOGUE.items() if not (kind.counts_rules and callable(growth))
    ]


def survey(
    solve: Callable[..., Any], methods: list[str], options: dict[str, Any], **question: Any
) -> dict[str, Any]:
    """Each method's answer, or None where the sample size is past the limit."""
    answers = {}
    for method in methods:
        try:
            answers[method] = solve(method, **question, **options_for(method, options))
        except TooLargeError as error:
            answers[method], refusal = None, error
    if all(answer is None for answer in answers.values()):
        raise refusal
    return answers
