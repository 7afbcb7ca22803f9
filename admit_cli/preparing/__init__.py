"""From a source to a schema and observations: the rules about columns, labels, gaps and rows."""
