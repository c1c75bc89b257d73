"""From a table's rows to entries: documents, stock levels or accounts."""
