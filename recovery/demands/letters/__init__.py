"""The letter: its wording, what it says about each case, and its PDF and mail."""
