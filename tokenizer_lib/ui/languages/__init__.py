"""The views of the Languages page."""
