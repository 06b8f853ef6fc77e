"""Timing of the user's own objects."""

__all__: list[str] = []
