"""Ranking features, and choosing how many to keep."""
