"""RD-1: which recoveries are claimed in time."""
