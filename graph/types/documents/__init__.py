"""Documents, their parties, and their mails and postings."""
