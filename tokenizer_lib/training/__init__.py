"""Build a tokenizer from a corpus, or adapt one. Each result is files in its library's format."""
