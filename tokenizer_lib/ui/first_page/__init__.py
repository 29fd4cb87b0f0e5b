"""The first page: text, chat and decoding."""
