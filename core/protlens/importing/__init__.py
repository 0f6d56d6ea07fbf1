"""From a user's files to a study, and back."""
