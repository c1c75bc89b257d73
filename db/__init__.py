"""What is stored: tables, typed rows, queries, transactions and the signals sent after a commit."""
