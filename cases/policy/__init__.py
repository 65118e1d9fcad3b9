"""Proposing and activating a policy."""
