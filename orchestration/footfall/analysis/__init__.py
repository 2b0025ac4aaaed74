"""Questions put to the published reports. The pages and the terminal share them."""
