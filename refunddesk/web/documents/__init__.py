"""Documents added to a case, and guests' mail."""
