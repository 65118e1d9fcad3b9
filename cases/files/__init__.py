"""Bytes to text or rows."""
