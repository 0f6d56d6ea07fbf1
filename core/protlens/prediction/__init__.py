"""From what a user brings to labels, confidence and reasons."""
