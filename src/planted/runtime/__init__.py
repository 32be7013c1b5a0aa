"""What every algorithm runs on: kernels, vectors, keyed random streams, memory limits and the budget."""
