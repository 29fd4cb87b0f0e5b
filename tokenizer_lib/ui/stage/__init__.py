"""For talks: presenter mode, lessons and links."""
