"""What a page and an e-invoice both state of a document, beyond its figures."""
