"""The rules, as plain Python: no database, clock, network or model."""
