"""From past applicants to a model: which terms, which penalty, which fit, and what to say."""
