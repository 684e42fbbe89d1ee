"""Measure the ranking against plain BM25."""
