"""Sound for measuring the listener: calls, table talk, knocks and rooms."""
