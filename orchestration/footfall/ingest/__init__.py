"""From the files that people have to typed rows in the collection."""
