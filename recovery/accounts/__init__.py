"""What each intermediary owes."""
