"""Act out a game record at a rendered table."""
