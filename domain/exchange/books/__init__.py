"""A period's invoices and credit notes as figures to reconcile and to book. No ledger is kept."""
