"""Formulas as plain functions, and the means to prove, count and compile them."""

__all__: list[str] = []
