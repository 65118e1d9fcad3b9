"""Tables in a PDF, ruled or merely aligned. This runs in a child process."""
