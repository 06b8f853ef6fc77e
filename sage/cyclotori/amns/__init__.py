"""Adapted modular number systems: El Mrabet and Gama, "Efficient Multiplication over Extension
Fields"."""

__all__: list[str] = []
