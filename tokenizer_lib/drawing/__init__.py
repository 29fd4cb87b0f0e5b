"""Tokens as HTML, for the pages, slides and notebooks alike."""
