"""From tracks to moves: zones, observations, the decoder and the committer."""
