"""Getting the money back, and reporting on it."""
