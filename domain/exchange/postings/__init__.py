"""What other systems have of our documents."""
