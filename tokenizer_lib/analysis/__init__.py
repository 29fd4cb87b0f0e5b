"""Measurements across tokenizers, rows and languages."""
