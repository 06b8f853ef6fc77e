"""What every subpackage uses: argument checks, limits, progress, tables, bounded factoring."""

__all__: list[str] = []
