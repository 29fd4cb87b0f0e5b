"""The kinds of `doctor_cases.jsonl` on other tokenizers and texts, and healthy look-alikes."""

from support import BERT, BERT_CASED, BERT_CHINESE, GPT2, MBERT, MISTRAL, ROBERTA, SMOL, T5, XLMR

BART = "facebook/bart-large-cnn"
CL100K, O200K = "tiktoken:cl100k_base", "tiktoken:o200k_base"
TWO = ["A short one.", "A line that goes on for somewhat longer."]
LONG = "one two three four five six seven eight nine ten eleven twelve"
ASK = [{"role": "user", "content": "Name a fruit."}]
ANSWERED = [*ASK, {"role": "assistant", "content": "A plum."}]
BARE = {"add_special_tokens": False}
MASK = {"tokenize": True, "return_dict": True, "return_assistant_tokens_mask": True}
MARKED = (
    "{% for m in messages %}<|im_start|>{{ m.role }}\n{% if m.role == 'assistant' %}"
    "{% generation %}{{ m.content }}<|im_end|>{% endgeneration %}"
    "{% else %}{{ m.content }}<|im_end|>{% endif %}\n{% endfor %}"
)
WINDOWS = {"truncation": True, "max_length": 8, "return_overflowing_tokens": True}


def turns(ending):
    return "{% for m in messages %}{{ m.role }}: {{ m.content }}" + ending + "{% endfor %}"


def edit(file, *path, to):
    return {"file": file, "path": list(path), "value": to}


def config(name, value):
    return edit("tokenizer_config.json", name, to=value)


def pipeline(*path, to):
    return edit("tokenizer.json", *path, to=to)


def gone(*names):
    return [{"file": name, "delete": True} for name in names]


def case(expect, tokenizer, *texts, edits=None, **setup):
    made = {"setup": {"tokenizer": tokenizer, "texts": list(texts), **setup}}
    return made | {"expect": expect.split()} | ({"file_edits": edits} if edits else {})


FIXED_PADDING = {
    **{"strategy": {"Fixed": 16}, "direction": "Right", "pad_to_multiple_of": None},
    **{"pad_id": 1, "pad_type_id": 0, "pad_token": "<pad>"},
}

BROKEN = [
    case("pad-missing", CL100K, *TWO, call={"padding": True}),
    case("pad-missing", MISTRAL, *TWO, call={"padding": "longest"}),
    case("pad-missing", "bytes", *TWO, call={"padding": True}),
    case("pad-missing pad-side", GPT2, call={"padding": "max_length", "max_length": 32}),
    case("pad-missing", SMOL, *TWO, load={"pad_token": None}, call={"padding": True}),
    case("pad-is-eos", T5, *TWO, load={"pad_token": "</s>"}, call={"padding": True}),
    case("pad-is-eos", CL100K, "a<|endoftext|>", load={"pad_token_id": 100257}),
    case("pad-side", SMOL, *TWO, call={"padding": True, "padding_side": "right"}),
    case("pad-side", BERT, *TWO, load={"padding_side": "left"}, call={"padding": True}),
    case("special-doubled", BERT, "[CLS] a cat [SEP]"),
    case("special-doubled", ROBERTA, "fine", "<s>a cat"),
    case("special-doubled", T5, "A cat.</s>"),
    case("special-doubled", ROBERTA, "A cat. </s> "),
    case("special-doubled", BERT, "who", pairs=["a cat [SEP]"]),
    case("special-doubled", GPT2, "The end.<|endoftext|><|endoftext|>"),
    case("special-doubled", SMOL, load={"add_bos_token": True}, messages=ASK),
    case("special-doubled", SMOL, load={"add_eos_token": True}, messages=ANSWERED),
    case("special-in-text", BERT, "what does [SEP] mean"),
    case("special-in-text", ROBERTA, "<b>new</b> and <s>old</s> prices"),
    case("special-in-text", O200K, "Say <|endoftext|> twice"),
    case("special-in-text", GPT2, "word " * 12_000 + "<|endoftext|> and on"),
    case("eos-not-added", T5, "A cat.", call=BARE),
    case("eos-not-added", MISTRAL, "A cat."),
    case("eos-not-added", GPT2, "A cat.", load={"add_eos_token": True}, call=BARE),
    case(
        "eos-not-added",
        BERT,
        "A cat.",
        load={"add_bos_token": False},
        edits=[
            config("tokenizer_class", "PreTrainedTokenizerFast"),
            config("cls_token", "[CLS]"),
            config("sep_token", "[SEP]"),
        ],
    ),
    case("eos-not-added", GPT2, chat={"chat_template": turns("\n")}, messages=ANSWERED),
    case("template-eos-mismatch", SMOL, load={"eos_token": "<|endoftext|>"}, messages=ASK),
    case("template-eos-mismatch", SMOL, load={"eos_token": "<|endoftext|>"}),
    case("template-eos-mismatch", SMOL, chat={"chat_template": turns("<|end|>")}, messages=ASK),
    *(
        case(
            "template-marker-misspelt",
            SMOL,
            chat={"chat_template": marker + turns("<|im_end|>")},
            messages=ASK,
        )
        for marker in (
            "<|im_start>",
            "<im_start|>",
            "<|im_start|",
            "<|IM-START|>",
            "<｜im_start｜>",
        )
    ),
    case("assistant-mask-empty", SMOL, chat=MASK | {"chat_template": MARKED}, messages=ASK),
    case(
        "assistant-mask-empty text-truncated",
        SMOL,
        chat=MASK | {"chat_template": MARKED, "truncation": True, "max_length": 6},
        messages=ANSWERED,
    ),
    case("text-truncated", T5, LONG, call={"max_length": 5}),
    case("text-truncated", CL100K, LONG, call={"truncation": True, "max_length": 5}),
    case("text-truncated", BERT, "word " * 600, call={"truncation": True}),
    case("text-truncated", BERT, LONG, load={"truncation_side": "left"}, call={"max_length": 5}),
    case(
        "text-truncated",
        ROBERTA,
        "who",
        pairs=[LONG],
        call={"truncation": "only_second", "max_length": 9},
    ),
    case("max-length-not-enforced", ROBERTA, LONG, call={"padding": True, "max_length": 5}),
    case("max-length-not-enforced", GPT2, LONG, call={"truncation": False, "max_length": 5}),
    case("max-length-not-enforced", BERT, "word " * 600),
    case("max-length-not-enforced", BERT, "a", call={"padding": "max_length", "max_length": 600}),
    case(
        "max-length-not-enforced",
        BERT,
        LONG,
        pairs=["a"],
        call={"truncation": "only_second", "max_length": 8},
    ),
    case("max-length-unset", BART, "A cat.", call={"padding": "max_length"}),
    case("max-length-unset", ROBERTA, edits=gone("tokenizer_config.json")),
    case("max-length-unset", O200K, "A cat.", call={"truncation": True}),
    case("stride-too-large", ROBERTA, LONG, call=WINDOWS | {"stride": 6}),
    case("stride-too-large", GPT2, LONG, call=WINDOWS | {"stride": 20}),
    case("stride-too-large", BERT, "a", call=WINDOWS | {"stride": 6}),
    case("stride-too-large", "bytes", LONG, call=WINDOWS | {"stride": 1, "max_length": 0}),
    case("stride-too-large", MISTRAL, LONG, call=WINDOWS | {"stride": 8}),
    case("id-outside-model", BERT, "a <sep> b", add_tokens=[{"content": "<sep>"}]),
    case("id-outside-model", BART, "A <mask> sat."),
    case("id-outside-model", ROBERTA, edits=[edit("config.json", "vocab_size", to=30_000)]),
    case("option-ignored", BERT, *TWO, call={"paddding": True}),
    case("option-ignored", T5, LONG, call={"max_len": 64}),
    case("option-ignored", BERT, LONG, call={"truncation_side": "left"}),
    case("option-ignored", BERT_CASED, "A cat", call={"do_lower_case": True}),
    case("option-ignored", BERT, "A cat", call={"stride": 2}),
    case("option-ignored", BERT, "A cat", call={"pad_to_multiple_of": 8}),
    case("option-ignored", BERT, "A cat", call={"padding": True, "max_length": 64}),
    case("option-ignored", GPT2, "A cat", load={"do_lower_case": True}),
    case("option-ignored", T5, "A cat", load={"add_prefix_space": False}),
    case("option-ignored", BERT, "A cat", load={"add_prefix_space": True}),
    case("option-ignored", ROBERTA, "A cat", load={"add_prefix_spaces": True}),
    case("option-ignored", GPT2, "A cat", load={"padding_token": "<|endoftext|>"}),
    case("option-ignored", GPT2, "A cat", load={"pad_token_id": 50256}),
    case("option-ignored", BERT, "A cat", load={"truncation": True}),
    case("option-ignored", ROBERTA, "A cat", load={"add_bos_token": False}),
    case("option-ignored", CL100K, "A cat", load={"add_bos_token": True}),
    case("option-ignored", "whitespace", "A cat", call={"padding": True}),
    case("option-ignored", BERT, "A cat", decode={"skip_special_token": True}),
    case("option-ignored", SMOL, call=BARE, chat={"add_generation_promt": True}, messages=ASK),
    case("option-ignored", BERT, edits=[config("model_max_lenght", 128)]),
    case("option-ignored", GPT2, edits=[config("add_bos_token", True)]),
    case("option-ignored", ROBERTA, edits=[config("do_lower_case", True)]),
    case("option-ignored", SMOL, edits=[config("pad_token", "<|endoftext|>")]),
    case("loaders-disagree", BERT_CASED, "Paris", edits=gone("tokenizer_config.json")),
    case("loaders-disagree", BERT, "Paris", edits=[pipeline("normalizer", "lowercase", to=False)]),
    case(
        "loaders-disagree", ROBERTA, edits=[pipeline("pre_tokenizer", "add_prefix_space", to=True)]
    ),
    case("loaders-disagree", BERT, edits=[pipeline("model", "max_input_chars_per_word", to=4)]),
    case("loaders-disagree", T5, "Paris", edits=[pipeline("normalizer", to={"type": "Lowercase"})]),
    case("loaders-disagree", SMOL),
    case(
        "loaders-disagree",
        BERT_CASED,
        "Paris",
        "in Rome",
        call={"padding": True},
        edits=gone("tokenizer_config.json"),
    ),
    case("baked-in-state", ROBERTA, edits=[pipeline("padding", to=FIXED_PADDING)]),
    case("vocabulary-missing", BERT, edits=gone("tokenizer.json", "vocab.txt")),
    case("vocabulary-missing", ROBERTA, edits=gone("tokenizer.json", "vocab.json")),
    case("vocabulary-missing", GPT2, edits=gone("tokenizer.json", "merges.txt")),
    case("vocabulary-missing", T5, edits=gone("tokenizer.json", "spiece.model")),
    case("leading-space", CL100K, "Paris", " Paris"),
    case("leading-space", MISTRAL, "Answer:", "Why?\nAnswer: because"),
    case("leading-space", SMOL, "water is water"),
    case("leading-space", GPT2, "The capital is "),
    case("leading-space", GPT2, ["green", "tea"], call={"is_split_into_words": True}),
    case("leading-space", O200K, ["green", "tea"], call={"is_split_into_words": True}),
    case("added-token-effect", GPT2, "a concatenation", add_tokens=[{"content": "cat"}]),
    case("added-token-effect", BERT, "tell us", add_tokens=[{"content": "US"}]),
    case("added-token-effect", GPT2, "a <x> b", add_tokens=[{"content": "<x>", "lstrip": True}]),
    case("added-token-effect", ROBERTA, "a <x> b", add_tokens=[{"content": "<x>", "rstrip": True}]),
    case("added-token-effect", T5, "a<x>b", add_tokens=[{"content": "<x>"}]),
    case("added-token-effect", T5, "a <x> b", add_tokens=[{"content": "<x>"}]),
    case(
        "added-token-effect", BERT_CHINESE, "他得了新冠肺炎", add_tokens=[{"content": "新冠肺炎"}]
    ),
    case("added-token-effect", BERT, add_tokens=[{"content": "ndo"}]),
    case("unknown-token", BERT, "so good 😀"),
    case("unknown-token", BERT, "Paris", load={"do_lower_case": False}),
    case("unknown-token", MBERT, "a" * 120),
    case("unknown-token", T5, "plain words " * 5_000 + "and a ~ at last"),
    case("text-changed", XLMR, "x² ﬁn"),
    case("text-changed", BERT_CASED, "Paris", load={"do_lower_case": True}),
    case("text-changed", GPT2, "a cat", loader="file", edits=[pipeline("decoder", to=None)]),
    case("text-changed", "nltk", 'He said "no".'),
    case("text-changed unknown-token", T5, "if x:\n\ty = {}"),
    case("offsets-wrong", T5, "\x01\x02red wine"),
    case("offsets-wrong", SMOL, "go \x06?! now"),
    case("unicode-hazard", CL100K, "\ufeffHello"),
    case("unicode-hazard", GPT2, "pay\u202egnp.exe"),
    case("unicode-hazard", ROBERTA, "soft\xadware"),
    case("unicode-hazard", BERT, "zero\u200bwidth"),
    case("unicode-hazard", O200K, "hi\U000e0068\U000e0069"),
    case("unicode-hazard", MISTRAL, "Vie\u0323\u0302t"),
    case("unicode-hazard", GPT2, "10\xa0km"),
    case("unicode-hazard", "whitespace", "a\0b"),
    case("unicode-hazard", BERT, "a", pairs=["\udc00"]),
    case("unicode-hazard", SMOL, call=BARE, messages=[{"role": "user", "content": "a\ud83d"}]),
    case("length-blowup", ROBERTA, "Сегодня хорошая погода, и мы идём гулять в парк."),
    case("length-blowup", GPT2, "오늘은 날씨가 좋아서 공원에 산책하러 갑니다."),
    case("length-blowup", SMOL, "आज मौसम अच्छा है और हम पार्क में टहलने जा रहे हैं।"),
    case("length-blowup", GPT2, "今日は天気がいいので、公園へ散歩に行きます。"),
    case("length-blowup", GPT2, "วันนี้อากาศดีมาก เราไปเดินเล่นที่สวนกันเถอะ"),
    case("length-blowup", GPT2, "你好，世界！"),
    case("length-blowup", GPT2, "الطقس جميل اليوم، وسنذهب إلى الحديقة."),
    case("length-blowup", ROBERTA, "Hôm nay thời tiết rất đẹp, chúng tôi đi dạo."),
    case("length-blowup", T5, "今天天气很好，我们去公园散步吧。"),
    case("call-fails", BERT, "a", call={"padding": "longer"}),
    case("call-fails", GPT2, messages=ASK),
    case("call-fails", SMOL, chat={"chat_template": "{% for %}"}, messages=ASK),
]

HEALTHY = [
    case("", BERT, "Hello World, it's Café time.", "Two\nlines", call={"padding": True}),
    case("", BERT, "Paris is the [MASK] of France."),
    case("", BERT, "who won", pairs=[LONG], call={"truncation": "only_second", "max_length": 64}),
    case("", BERT, LONG, call=WINDOWS | {"stride": 2}),
    case("", BERT, *TWO, call={"padding": "max_length", "truncation": True, "max_length": 32}),
    case("", BERT, *TWO, call={"padding": True, "return_tensors": "np", "pad_to_multiple_of": 8}),
    case("", BERT, "[CLS] a cat [SEP]", call=BARE),
    case("", BERT, ["Green", "tea", "."], call={"is_split_into_words": True}),
    case("", BERT, "", " ", load={"do_lower_case": True, "use_fast": True}),
    case("", BERT_CHINESE, "我用GPU训练模型。", load={"do_lower_case": True}),
    case("", MBERT, "Сегодня хорошая погода, и мы идём гулять в парк.", "می\u200cخواهم بروم"),
    case("", ROBERTA, "The <mask> sat.", pairs=[""]),
    case(
        "",
        ROBERTA,
        ["green", "tea"],
        load={"add_prefix_space": True},
        call={"is_split_into_words": True},
    ),
    case("", BART, *TWO, call={"padding": True, "truncation": True, "max_length": 1024}),
    case("", T5, "The <extra_id_0> walks in <extra_id_1> park", load={"legacy": False}),
    case("", T5, "a <sep> b", add_tokens=[{"content": "<sep>", "special": True}]),
    case("", T5, "a random window", add_tokens=[{"content": "ndo", "single_word": True}]),
    case("", XLMR, "今天天气很好，我们去公园散步吧。", "Grüße aus Köln"),
    case("", GPT2, "A family 👨‍👩‍👧, 👍🏽 ❤️ 🏳️‍🌈 1️⃣ 🏴󠁧󠁢󠁳󠁣󠁴󠁿 🧑🏽‍💻 ⛹🏽‍♀️", "tab\there\r\n"),
    case("", GPT2, "def f(x):\n        return {'a': [x ** 2, x_1]}\n" * 5),
    case("", GPT2, "The end.<|endoftext|>", "yes", "I said yes"),
    case("", GPT2, "", load={"add_bos_token": True, "add_eos_token": True}),
    case("", GPT2, "Say <|endoftext|> now", call={"split_special_tokens": True}),
    case(
        "",
        GPT2,
        *TWO,
        load={"pad_token": "<|endoftext|>", "padding_side": "left"},
        call={"padding": True},
    ),
    case("", SMOL, call=BARE, chat={"add_generation_prompt": True}, messages=ASK),
    case("", SMOL, messages=ANSWERED),
    case("", SMOL, chat=MASK | {"chat_template": MARKED}, messages=ANSWERED),
    case("", SMOL, call=BARE, chat={"continue_final_message": True}, messages=ANSWERED),
    case("", SMOL, "Steps:\n\n1. Mix", loader="file"),
    case("", SMOL, "<|im_start|>user\nHi<|im_end|>\n<|im_start|>assistant\n", call=BARE),
    case(
        "",
        SMOL,
        "Yes.<|im_end|>",
        "Not this week.<|im_end|>",
        load={"pad_token": "<|endoftext|>"},
        call={"padding": True},
    ),
    case(
        "",
        SMOL,
        load={"eos_token": "<|endoftext|>"},
        messages=ANSWERED,
        edits=[edit("generation_config.json", "eos_token_id", to=[0, 2])],
    ),
    case("", O200K, "今天天气很好，我们去公园散步吧。", "क्\u200dष"),
    case("", CL100K, "今天天气很好，我们去公园散步吧。"),
    case("", MISTRAL, "Hi 😀, a <s> tag", load={"add_bos_token": True}),
    case("", "bytes", "今天天气很好，我们去公园散步吧。"),
]
