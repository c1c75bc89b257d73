"""Documents and stock, and what is done with a document: printing, sending, posting and the books."""
