"""Scored rows, written back out."""
