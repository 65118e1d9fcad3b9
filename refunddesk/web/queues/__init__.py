"""The desks' queues and the review list."""
