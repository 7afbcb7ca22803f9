"""What any layer may use. Nothing here knows about admissions, files or statistics."""
