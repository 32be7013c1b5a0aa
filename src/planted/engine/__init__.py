"""The engine: a shared state that holds the best solution and the best bound, and one schedule of tasks over it."""
