"""Evidence turned into numbers."""
