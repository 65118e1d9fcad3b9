"""Asking intermediaries whether guests were paid."""
