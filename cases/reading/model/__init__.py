"""The model reader: one call per case, answered with facts and sentence numbers, never a state."""
