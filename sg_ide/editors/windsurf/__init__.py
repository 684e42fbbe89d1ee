"""Windsurf is now Devin Desktop. Its earlier agent, Cascade, is wired too where it is installed."""
