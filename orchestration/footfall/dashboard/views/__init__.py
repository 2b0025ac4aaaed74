"""One module for each page, and what pages about the same data share."""
