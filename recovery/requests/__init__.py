"""Asking intermediaries, in bulk, whether guests were paid."""
