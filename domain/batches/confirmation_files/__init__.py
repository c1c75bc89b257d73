"""Confirmations that come as a CSV file or a workbook."""
