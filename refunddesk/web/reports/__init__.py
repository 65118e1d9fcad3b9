"""RD-1, the board and month-end."""
