"""The costs that the paper states for its formulas, and ours beside them."""

from cyclotori import Table, named_formulas

PRINTED = {
    "omega-frobenius": ("Lemma 3.12.i", "free"),
    "omega-square": ("Lemma 3.12.ii", "2M + 2D + 3A1"),
    "omega-product": ("Lemma 3.12.iii", "3M + 2D + 2A1 + 2A2"),
    "omega-twisted-product": ("Lemma 3.12.iv", "4M + 2D + 6A1 + 2A2"),
    "omega-norm": ("Lemma 3.14.ii", "M + S + D + A1 + A2"),
    "omega-torus-square": ("Lemma 3.14.iv", "2S + 2D + 2A1 + 3A2"),
    "omega-product-and-quotient": ("Lemma 3.14.v", "4M + 4D + 6 min(A1, A2)"),
    "i-frobenius": ("Lemma 3.22.i", "A1"),
    "i-square": ("Lemma 3.22.ii", "2M + 2D + 2A1"),
    "i-product": ("Lemma 3.22.iii", "3M + 2D + 2A1 + 3A2"),
    "i-twisted-product": ("Lemma 3.22.iv", "4M + 2D + 2A1 + 2A2"),
    "i-norm": ("Lemma 3.24.ii", "2S + D + A2"),
    "i-torus-square": ("Lemma 3.24.iv", "2S + 2D + A1"),
    "i-product-and-quotient": ("Lemma 3.24.v", "4M + 4D + 6 min(A1, A2)"),
    "sextic-frobenius-1": ("Lemma 4.22.i", "A1"),
    "sextic-frobenius-5": ("Lemma 4.22.i", "A1"),
    "sextic-frobenius-2": ("Lemma 4.22.ii", "2A1"),
    "sextic-frobenius-3": ("Lemma 4.22.ii", "2A1"),
    "sextic-frobenius-4": ("Lemma 4.22.ii", "2A1"),
    "sextic-square": ("Lemma 4.22.iii", "12M + 6D + 21A1 + 21A2"),
    "sextic-product": ("Lemma 4.22.iv", "18M + 6D + 24A1 + 29A2"),
    "sextic-relations": ("Lemma 4.24.iv", "18M + 6D"),
    "sextic-torus-square": ("Lemma 4.24.vi", "6M + 6D + 9A1 + 12A2"),
}
"""For each named formula, where the paper gives its cost, and that cost."""


def printed(name: str) -> str:
    return PRINTED[name][1]


def table(quick: bool) -> Table:
    rows = [
        (label, name, repr(named_formulas(name).cost()), cost)
        for name, (label, cost) in PRINTED.items()
    ]
    notes = [
        "Counted by running each formula. Negations, doublings and added constants are left out;",
        "the paper sometimes counts them, and says that its additions are approximate (Section "
        "2.1).",
    ]
    return Table(
        "Stam-Lenstra: costs of the formulas", ["claim", "formula", "counted", "paper"], rows, notes
    )
