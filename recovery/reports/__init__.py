"""RD-1, the board and the month-end workbook."""
