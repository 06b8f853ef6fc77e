import csv

import pytest
from sage.all import latex

from cyclotori import Table


def test_text_stays_text():
    text = r'<b>\input{x} 100% & "a_b", $#~^'
    table = Table(text, ["name", "ns"], [[text, 1234.5], ["[x]", None]], [text])
    assert "<b>" not in table._repr_html_()
    assert r"\textbackslash{}input\{x\} 100\% \& " in latex(table)
    assert "\n{[}x]" in latex(table)
    assert list(csv.reader(table.to_csv().splitlines())) == [
        ["name", "ns"],
        [text, "1234.5"],
        ["[x]", ""],
    ]


def test_a_ragged_row_is_refused():
    with pytest.raises(ValueError, match="2 cells"):
        Table("t", ["a", "b"], [[1]])
