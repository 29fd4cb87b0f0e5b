from tokenizer_lib.ui.picker import chosen_tokenizer, pick_tokenizer
from tokenizer_lib.ui.token_view import TokenView, live_tokens, text_box

pick_tokenizer()
tokenizer = chosen_tokenizer()
text_box()
if tokenizer:
    live_tokens("tokens", TokenView(tokenizer), print)
