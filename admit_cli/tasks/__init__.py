"""One file for each verb: a table in, a frozen record out. Nothing here prints."""
