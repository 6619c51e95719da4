"""Readers for each spreadsheet format, which all fill a Workbook."""
