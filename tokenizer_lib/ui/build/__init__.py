"""The views of /build."""
