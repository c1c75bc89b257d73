"""What is left of an invoice, and the credit notes that keep within it."""
