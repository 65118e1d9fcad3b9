"""Work that outlives a request: jobs, the outbox, and how both are doing."""
