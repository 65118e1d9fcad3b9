"""The inbox: dropping files, answering for them, and the lines that need a person."""
