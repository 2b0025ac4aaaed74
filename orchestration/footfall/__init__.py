"""Footfall: traffic reports, path maps, customer insights and a lake export."""
