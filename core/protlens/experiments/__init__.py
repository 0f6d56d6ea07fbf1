"""The papers' experiments: their settings, feature selection, and searches over both."""
