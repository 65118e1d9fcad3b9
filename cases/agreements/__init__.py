"""Agreements on file, and the terms that a supervisor confirms from them."""
