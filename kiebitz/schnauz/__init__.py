"""Follow Schnauz by camera: from the steady table to events."""
