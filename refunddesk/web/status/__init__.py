"""How the background work is doing."""
