"""Colleagues, and what each may do."""
