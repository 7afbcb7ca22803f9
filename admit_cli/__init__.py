"""An admissions predictor: logistic regression on past applicants."""
