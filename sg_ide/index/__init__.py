"""Discover, parse, resolve, store and refresh a repository's symbols."""
