"""Structural answers built on the index: route packs, history, notes in results, and the map."""
