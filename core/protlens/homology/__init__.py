"""Finding similar sequences, and the families that they form."""
