"""Branch and price: deciding whether so many colors suffice, from the independent sets that can be classes."""

from planted.refutation.price.method import by_price

__all__ = ["by_price"]
