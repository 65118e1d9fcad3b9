"""What staff do with a case: work its task, correct it, add a document."""
