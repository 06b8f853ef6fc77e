"""Models of finite fields, the maps between them, and their arithmetic on each back end."""

__all__: list[str] = []
