"""Constraints that can be verified: before a tool runs, after an edit, and over a diff."""
