"""The calls to the libraries' trainers. They block, so `subwords` runs them in a worker."""

import io
import re
from collections.abc import Sequence
from typing import Any

import sentencepiece
from tokenizers import Regex, decoders, models, normalizers, pre_tokenizers, processors, trainers
from tokenizers import Tokenizer as Pipeline

from tokenizer_lib.errors import InputError
from tokenizer_lib.training.files import roles_of
from tokenizer_lib.training.plans import Plan

_RULES = {"none": "identity", "nfkc": "nmt_nfkc", "lowercase": "nmt_nfkc_cf"}


class TooFewEntriesError(InputError):
    """The corpus's characters and the special tokens alone outnumber the size asked for."""

    needed: int


def train_pipeline(lines: Sequence[str], plan: Plan) -> Any:
    """A trained `tokenizers.Tokenizer`."""
    pipeline, trainer = _untrained(plan)
    if plan.normalization != "none":
        lower = [normalizers.Lowercase()] * (plan.normalization == "lowercase")
        pipeline.normalizer = normalizers.Sequence([normalizers.NFKC(), *lower])
    try:
        pipeline.train_from_iterator(lines, trainer)
    except Exception as error:
        if "not large enough" not in str(error):
            raise
        # Unigram does not say how many it needs. BPE keeps the same characters, whatever the size.
        pipeline.model = models.BPE()
        bare = trainers.BpeTrainer(vocab_size=1, special_tokens=plan.reserved, show_progress=False)
        pipeline.train_from_iterator(lines, bare)
        raise _too_few(plan, pipeline.get_vocab_size()) from None
    if pipeline.get_vocab_size() > plan.vocabulary_size:
        raise _too_few(plan, pipeline.get_vocab_size())
    roles = roles_of(plan.reserved)
    if "cls" in roles and "sep" in roles:
        sep, cls = ((roles[role], pipeline.token_to_id(roles[role])) for role in ("sep", "cls"))
        pipeline.post_processor = processors.BertProcessing(sep, cls)
    return pipeline


def train_sentencepiece(lines: Sequence[str], plan: Plan) -> bytes:
    """The bytes of a `.model` file."""
    reserved = plan.reserved
    roles = {r: t for r, t in roles_of(reserved).items() if r in ("unk", "bos", "eos", "pad")}
    named: dict[str, Any] = {"bos_id": -1, "eos_id": -1}
    for role, token in roles.items():
        named |= {f"{role}_id": reserved.index(token), f"{role}_piece": token}
    model = io.BytesIO()
    try:
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=(line.rstrip("\r\n") for line in lines),
            model_writer=model,
            model_type=plan.algorithm.removeprefix("sentencepiece-"),
            vocab_size=plan.vocabulary_size,
            hard_vocab_limit=False,
            character_coverage=1.0,
            byte_fallback=plan.byte_fallback,
            normalization_rule_name=_RULES[plan.normalization],
            user_defined_symbols=[each for each in reserved if each not in roles.values()],
            # Its log quotes the corpus.
            minloglevel=2,
            **named,
        )
    except (RuntimeError, ValueError) as error:
        if needed := re.search(r"smaller than required_chars\. \d+ vs (\d+)", str(error)):
            raise _too_few(plan, int(needed[1])) from None
        if "all_chars_count" in str(error):
            raise InputError(
                "Nothing is left of the corpus once it is normalised. Give it some text.",
                "corpus-small",
            ) from None
        if plan.vocabulary_size <= len(reserved) + 256 * plan.byte_fallback:
            characters = len(set("".join(lines)))
            raise _too_few(plan, len(reserved) + 256 * plan.byte_fallback + characters) from None
        raise
    return model.getvalue()


def _untrained(plan: Plan) -> tuple[Any, Any]:
    unknown = roles_of(plan.reserved).get("unk")
    options = {
        "vocab_size": plan.vocabulary_size,
        "special_tokens": plan.reserved,
        "show_progress": False,
    }
    if plan.algorithm == "bpe-bytes":
        pipeline = Pipeline(models.BPE())
        pipeline.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
        pipeline.decoder = decoders.ByteLevel()
        alphabet = pre_tokenizers.ByteLevel.alphabet()
        return pipeline, trainers.BpeTrainer(initial_alphabet=alphabet, **options)
    if plan.algorithm == "wordpiece":
        pipeline = Pipeline(models.WordPiece(unk_token=unknown))
        pipeline.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
        pipeline.decoder = decoders.WordPiece()
        return pipeline, trainers.WordPieceTrainer(**options)
    is_bpe = plan.algorithm == "bpe-characters"
    pipeline = Pipeline(models.BPE(unk_token=unknown) if is_bpe else models.Unigram())
    pipeline.pre_tokenizer = pre_tokenizers.Sequence(
        [
            pre_tokenizers.WhitespaceSplit(),
            pre_tokenizers.Metaspace(),
            pre_tokenizers.Split(Regex(r"▁?\p{P}+"), "isolated"),
        ]
    )
    pipeline.decoder = decoders.Metaspace()
    if is_bpe:
        return pipeline, trainers.BpeTrainer(**options)
    return pipeline, trainers.UnigramTrainer(unk_token=unknown, **options)


def _too_few(plan: Plan, needed: int) -> TooFewEntriesError:
    units = "256 bytes" if plan.algorithm == "bpe-bytes" else "corpus's characters"
    error = TooFewEntriesError(
        f"A vocabulary of {plan.vocabulary_size:,} is too small: the {units} and the special "
        f"tokens alone take {needed:,} entries. Raise the size above that"
        + ("." if plan.algorithm == "bpe-bytes" else ", or use BPE on bytes."),
        "size-small",
    )
    error.needed = needed
    return error
