"""Tables as they are kept, read as chunks of columns. No statistics."""
