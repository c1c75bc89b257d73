"""From the values in a file to documents, and on to the stored ones."""
