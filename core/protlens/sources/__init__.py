"""Downloads from outside services."""
