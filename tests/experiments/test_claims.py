import json

import pytest
from sage.all import ZZ, latex

from cyclotori_experiments import Claim, claims, paper_table, paper_tables, papers
from cyclotori_experiments.report import json_text

X, Y = ZZ["x, y"].gens()

NOT_PROVED = {
    "mova": {
        "misprint": ["Algorithm 1", "Algorithm 2"],
        "measured": ["Section 4.3", "Section 6.1", "Table 1", "Table 2"],
        "checked": [
            "Section 2",
            "Section 3.1, Jacobi",
            "Section 3.1, quartic",
            "Section 3.1, two levels",
            "Sections 3.1 to 3.3",
            "Sections 5 and 6.2",
            "Theorem 4",
        ],
    },
    "amns": {
        "refuted": ["Remark 1", "Lemma 1", "Theorem 1", "Lemma 4"],
        "misprint": ["Table 1", "Algorithm 2", "Lemma 2", "Algorithm 4"],
        "measured": [
            "Figure 1",
            "Section 3.2, speed",
            "Open problem 1",
            "Open problem 2",
            "Open problem 3",
        ],
        "checked": ["Remark 2", "Algorithm 1", "Lemma 3", "Algorithm 3", "Section 3.1"],
    },
    "lenstra": {
        "misprint": ["Section 5.1, the factor s", "Section 5.3, the count"],
        "measured": [
            "Section 3.2",
            "Section 4.1",
            "Section 4.2",
            "Section 4.3",
            "Section 4.5",
            "Section 1",
            "Section 5.1, costs",
            "Section 5.2",
            "Section 5.3, speed",
            "Section 5.4",
        ],
        "checked": [
            "Section 2.1",
            "Section 2.3",
            "Lemma 2.4",
            "Section 3.1",
            "Section 3.3",
            "Section 4.4",
        ],
    },
    "tori": {
        "misprint": [
            "Section 2.4, the carry",
            "Section 4.1, notation",
            "Section 4.3, notation",
            "Section 3, rho'",
            "Section 4, the tree",
            "Section 5.4, the split",
        ],
        "measured": ["Section 4.3", "Section 4.4", "Table 4", "Table 5", "Section 1"],
        "checked": [
            "Lemma 1.1",
            "Section 4.1",
            "Section 4.2",
            "Lemma 1.2",
            "Section 2.2",
            "Section 2.3",
            "Equation (1)",
            "Theorem 2",
            "Theorem 4",
            "Equation (3)",
            "Equation (4)",
            "Section 3, psi'",
            "Section 3, 8m + 2",
            "Section 5.1",
            "Section 5.2",
            "Section 5.4, five and seven digits",
            "Table 2",
            "Table 3",
        ],
    },
    "stam-lenstra": {
        "misprint": ["Section 3.21", "Theorem 3.31", "Section 4.4, cost"],
        "measured": [
            "Theorem 4.31",
            "Section 4.4, generators",
            "Section 1",
            "Table 1",
            "Appendix A, densities",
        ],
        "checked": [
            "Theorem 2.31",
            "Section 2.2",
            "Section 2.3",
            "Section 2.41",
            "Section 2.42",
            "Section 4.3",
            "Appendix A, properties",
        ],
    },
}


@pytest.mark.parametrize(
    "claim", [c for paper in papers() for c in claims(paper)], ids=lambda c: f"{c.paper} {c.label}"
)
def test_outcomes(claim):
    expected = next(
        (o for o, labels in NOT_PROVED[claim.paper].items() if claim.label in labels), "proved"
    )
    result = claim.run(quick=True)
    assert result.outcome == expected, result


@pytest.mark.parametrize("paper", papers())
def test_labels_are_unique_and_tables_typeset(paper):
    labels = [claim.label for claim in claims(paper)]
    assert len(set(labels)) == len(labels)
    assert set(labels) >= {label for listed in NOT_PROVED[paper].values() for label in listed}
    for name in paper_tables(paper):
        table = paper_table(paper, name, quick=True)
        assert "paper" in " ".join([*table.columns, *table.notes])
        assert latex(table).count(r"\\") == len(table.rows) + 1
        assert json.loads(json_text(vars(table)))["rows"] == list(map(list, table.rows))


@pytest.mark.parametrize(
    "examine",
    [
        lambda evidence: None,
        lambda evidence: evidence.remark("words alone"),
        lambda evidence: evidence.exact("false", False),
        lambda evidence: evidence.identity("wrong", [X], [Y]),
        lambda evidence: evidence.formula("sextic-product", "17M + 6D"),
        lambda evidence: evidence.formula("i-square", "2S + 2D"),
        lambda evidence: evidence.instances("one fails", [(1, True), (2, False)]),
        lambda evidence: evidence.instances("none", []),
        lambda evidence: evidence.measure("far", 2, 1, within=0.1),
        lambda evidence: evidence.misprint("no correction follows", False),
        lambda evidence: (
            evidence.misprint("it holds as printed", True),
            evidence.exact("true", True),
        ),
        lambda evidence: 1 / 0,
    ],
)
def test_a_claim_without_sound_evidence_fails(examine):
    assert Claim("paper", "label", "statement", examine).run().outcome == "failed"


def test_the_full_run_of_lemma_1_1_stays_within_the_limit_on_equations():
    [claim] = [claim for claim in claims("tori") if claim.label == "Lemma 1.1"]
    assert claim.run().outcome == "checked"
