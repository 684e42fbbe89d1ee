"""Check that what was wired works, and say how to fix what does not."""
