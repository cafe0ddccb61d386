"""From one picture to its sightings: the locator, the readers, and merging."""
