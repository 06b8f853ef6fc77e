"""Quartic and cubic residue symbols, and logarithms in a hidden subgroup."""

__all__: list[str] = []
