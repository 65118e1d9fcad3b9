"""Cases and what they are made of: documents, readings, determinations, desk work."""
