"""Signing in, the first administrator and the demo's accounts."""
