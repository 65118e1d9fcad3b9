"""Changes that wait for a supervisor."""
