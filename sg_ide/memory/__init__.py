"""Constraints, decisions, notes and the conversation log."""

CONSTRAINTS_PATH = ".sg/constraints.md"
CONFIRMATION = "Confirmed constraint: "
