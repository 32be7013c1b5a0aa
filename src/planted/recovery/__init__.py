"""Finding planted classes, and judging whether chance explains them."""
