"""From a table to its lines: what it is, what its columns mean, and what each row says."""
