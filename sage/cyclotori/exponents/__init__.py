"""Recodings and splits of exponents, and the reference powers."""

__all__: list[str] = []
