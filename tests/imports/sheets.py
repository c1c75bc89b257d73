"""Writing workbooks."""

import io

import xlsxwriter


def write_rows(book, sheet, rows, first_column=0):
    """A cell may be a pair of value and number format."""
    for number, cells in enumerate(rows):
        for column, cell in enumerate(cells, first_column):
            if isinstance(cell, tuple):
                sheet.write(number, column, cell[0], book.add_format({"num_format": cell[1]}))
            elif cell is not None:
                sheet.write(number, column, cell)


def workbook(**sheets):
    """Each sheet is a list of rows."""
    content = io.BytesIO()
    with xlsxwriter.Workbook(content) as book:
        for name, rows in sheets.items():
            write_rows(book, book.add_worksheet(name), rows)
    return content.getvalue()
