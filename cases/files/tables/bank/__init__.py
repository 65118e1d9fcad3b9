"""Bank statements, which come out under the same columns whatever their format."""
