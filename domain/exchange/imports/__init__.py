"""Reading documents and stock levels from CSV and XLSX files."""
