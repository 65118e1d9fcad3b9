"""Backups: a zip with one file of JSON lines for each table, which either database can load."""
