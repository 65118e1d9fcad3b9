"""The one way in: files are kept, sorted by what they are, and passed to whatever reads them."""
