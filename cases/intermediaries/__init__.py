"""Who the hotel deals with: properties, intermediaries, their profiles and their plain terms."""
