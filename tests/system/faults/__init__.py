"""Real processes meet real faults. `Desk` runs them, and `rigging` makes the moment exact."""
