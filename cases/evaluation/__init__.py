"""Measuring the readers: sample cases with a key, and the scorer."""
