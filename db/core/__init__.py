"""What every query stands on: statements, rows, sessions, transactions, paging, plans, locks and signals."""
