"""The target groups of BN and BLS12 pairings, in their own towers."""

__all__: list[str] = []
