"""Labels derived from other annotation."""
