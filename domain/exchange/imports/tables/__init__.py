"""Reading a CSV file or a workbook as rows of cells."""
