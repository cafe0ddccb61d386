"""One running game: its loop, calls, questions and announcements."""
