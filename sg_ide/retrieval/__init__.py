"""Ranking, graph queries and context packs."""
