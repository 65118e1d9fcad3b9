"""Demands, from the draft to the money that comes back."""
