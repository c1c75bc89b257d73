"""E-mailing invoices and credit notes."""
