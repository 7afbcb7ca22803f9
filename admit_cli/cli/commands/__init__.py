"""One file per command: options in, one job, one view out."""
