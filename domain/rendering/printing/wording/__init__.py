"""What a page says, as plain text for the template to arrange."""
