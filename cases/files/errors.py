"""The refusals that intake raises."""


class Unreadable(Exception):
    """A file cannot be read. The text gives a clerk the cause and the remedy."""
