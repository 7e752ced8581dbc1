"""The CSV files and the workbook."""
