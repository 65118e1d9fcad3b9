"""Finding a case, its page, and the buttons on it."""
