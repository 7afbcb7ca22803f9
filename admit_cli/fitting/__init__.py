"""The numerical work of training, on arrays alone."""
