"""Protocols over any subgroup of prime order, with packed messages."""

__all__: list[str] = []
