"""Metrics, folds and cross-validated runs."""
