"""Turning a determination into what the case page draws."""
