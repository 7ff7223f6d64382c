"""Keep cluster ids from one run to the next."""
