"""CSV, TSV and workbooks: ours, with a row for each argument, and tables of sentences."""
