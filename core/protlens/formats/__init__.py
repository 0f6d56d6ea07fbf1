"""A user's file turned into a table, one module a format."""
