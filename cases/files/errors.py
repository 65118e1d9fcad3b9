"""The refusals that intake raises."""


class Unreadable(Exception):
    """A file cannot be read. The text gives a clerk the cause and the remedy."""


class NoTable(Unreadable):
    """A sound PDF holds no table, so it may yet be read as a document."""
