"""Monnerat, Oswald and Vaudenay, "Optimization of the MOVA Undeniable Signature Scheme"."""

__all__: list[str] = []
