"""The financial journal (finjrnlbytrans) of the OPERA hotel system."""
