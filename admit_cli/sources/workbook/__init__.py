"""Workbooks: one reader for each format gives sheets, and `table` makes a source of one."""
