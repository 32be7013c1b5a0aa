"""The Lovász number: its solver, its value within a proved bracket, and the bounds that it gives."""
