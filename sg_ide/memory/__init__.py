"""Constraints, decisions, notes and the conversation log."""
