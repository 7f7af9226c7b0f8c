"""Writes XLSX files."""

import openpyxl


def workbook(*sheets):
    book = openpyxl.Workbook()
    for i, rows in enumerate(sheets):
        sheet = book.active if i == 0 else book.create_sheet(f"Sheet{i + 1}")
        for row in rows:
            sheet.append(row)
    book.save("t.xlsx")
    return "t.xlsx"
