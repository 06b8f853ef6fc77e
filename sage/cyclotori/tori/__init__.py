"""Tori, their subgroups and their traces."""

__all__: list[str] = []
