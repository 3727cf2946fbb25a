"""CSV and TSV: a row for each argument, made to pass through a spreadsheet."""
