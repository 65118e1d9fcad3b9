"""Drafting, approving and following up demands."""
