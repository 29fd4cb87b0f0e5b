"""The views of /explain."""
