class Refusal(Exception):
    """The job cannot be done as asked. The message names the cause and what mends it."""
