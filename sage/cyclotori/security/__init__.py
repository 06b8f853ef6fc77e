"""Estimates of the cost of discrete logarithms, from integers alone."""

__all__: list[str] = []
