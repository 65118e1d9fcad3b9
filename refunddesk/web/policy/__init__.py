"""The policy in force, and proposals to change it."""
