"""Pictures for files and for the report, drawn with Matplotlib."""
