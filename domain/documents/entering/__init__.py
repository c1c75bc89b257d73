"""One document, as a person types or edits it."""
