"""One report for a list of proteins, and what the list has more of than its background."""
