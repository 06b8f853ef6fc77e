"""Emit C, compile it, cache it, load it and time it. Nothing here knows Sage or any mathematics
beyond integers; the package is internal to cyclotori."""

__all__: list[str] = []
