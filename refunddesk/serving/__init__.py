"""Running the site, and its background work, in one process."""
