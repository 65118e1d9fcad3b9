"""The doors that nobody stands at: the mailbox and the watched folder."""
