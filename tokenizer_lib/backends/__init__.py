"""One file a library, all behind `tokenizer_lib.tokenizer.Tokenizer`."""
