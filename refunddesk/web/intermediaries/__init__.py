"""The grid of intermediaries, their exceptions per property, and merging two spellings."""
