"""The command line: words in, one call of the library, one view out."""
