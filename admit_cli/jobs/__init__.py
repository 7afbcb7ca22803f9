"""Whole tasks. Each returns a record and prints nothing."""
