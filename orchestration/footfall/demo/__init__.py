"""A sample company to try Footfall on."""
