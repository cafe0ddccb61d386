"""What a review writes: the report, the video with the rulings drawn in, and the record."""
