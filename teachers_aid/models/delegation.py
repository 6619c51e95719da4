"""One turn of a parent assistant."""
