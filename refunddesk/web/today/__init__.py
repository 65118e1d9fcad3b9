"""Today, and the supervisors' list of urgent flags."""
