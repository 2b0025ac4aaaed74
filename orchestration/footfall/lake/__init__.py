"""The layout of a lake export, and the folders and buckets that hold one."""
