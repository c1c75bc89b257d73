"""Finding the documents that a filter matches, and listing, counting or adding them up."""
