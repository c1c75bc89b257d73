"""Reading one cell as a text, number or date."""
