"""Typed results, with their text and JSON forms."""
