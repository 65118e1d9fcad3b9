"""The register of cases. Their facts change only through `changes`."""
