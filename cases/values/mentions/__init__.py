"""Parsers for what a sentence mentions: amounts, dates, periods and names."""
