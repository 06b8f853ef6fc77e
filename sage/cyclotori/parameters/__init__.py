"""Searches for parameter sets."""

__all__: list[str] = []
