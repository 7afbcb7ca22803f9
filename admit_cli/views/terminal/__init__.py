"""What each record says: a module named after it gives its `parts`."""
