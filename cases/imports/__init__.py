"""Spreadsheets of refunds, remittances and credits, turned into cases and facts."""
