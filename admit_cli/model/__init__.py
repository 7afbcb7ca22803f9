"""A trained model and its file. Scoring one applicant needs nothing heavier than NumPy."""
