"""Settings, commands and pages."""
