"""HTML tables, as notebooks show results. All text is escaped."""

from collections.abc import Iterable, Mapping
from html import escape

# Without these, a notebook would typeset the text between two dollar signs.
_NO_MATH = "tex2jax_ignore mathjax_ignore"
_LEFT = 'style="text-align: left"'


class Html(str):
    """Text that is already markup."""


def _cell(text: str) -> str:
    return text if isinstance(text, Html) else escape(text)


def preformatted(text: str) -> Html:
    return Html(f"<pre {_LEFT}>{escape(text)}</pre>")


def field_table(fields: Mapping[str, str]) -> Html:
    """A row for each name and its value."""
    rows = (
        f"<tr><th {_LEFT}>{escape(name)}</th><td {_LEFT}>{_cell(value)}</td></tr>"
        for name, value in fields.items()
    )
    return Html(f"<table>{''.join(rows)}</table>")


def column_table(names: Iterable[str], rows: Iterable[Iterable[str]]) -> Html:
    head = "".join(f"<th>{escape(name)}</th>" for name in names)
    cells = ("".join(f"<td>{_cell(value)}</td>" for value in row) for row in rows)
    body = "".join(f"<tr>{row}</tr>" for row in cells)
    return Html(f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>")


def titled(title: str, *parts: Html) -> Html:
    heading = f"<strong>{escape(title)}</strong>"
    return Html(f'<div class="{_NO_MATH}" style="overflow-x: auto">{heading}{"".join(parts)}</div>')
