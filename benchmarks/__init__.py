"""Speed, measured by command. Run from a checkout; never installed."""
