"""Files that are missing, or that disagree with each other or with what is loaded."""

from collections.abc import Iterator
from typing import Any

from tokenizer_lib.backends.cuts import stages
from tokenizer_lib.backends.huggingface import HuggingFaceTokenizer
from tokenizer_lib.doctor import probes
from tokenizer_lib.doctor.exam import Exam
from tokenizer_lib.doctor.findings import Finding, Remedy, Severity, listed, quote, side_by_side
from tokenizer_lib.doctor.model_files import brief, files_of
from tokenizer_lib.doctor.remedies import edit_file, run_the_file
from tokenizer_lib.doctor.written import Written, own_tokens, written
from tokenizer_lib.encoding import Kind
from tokenizer_lib.errors import InputError, LoadError, reported_as
from tokenizer_lib.phrases import counted
from tokenizer_lib.recipes import Recipe

# Offsets apart, these settings change nothing.
_IDLE_SETTINGS = {"trim_offsets"}


def vocabulary_missing(error: LoadError, recipe: Recipe) -> Finding | None:
    """None if the tokenizer failed to load for another reason."""
    names = set(recipe.files.contents if recipe.files else ())
    absent = {"vocab.json", "merges.txt"} - names
    if error.code == "vocabulary-missing":
        message = (
            f"{error} transformers can load such a folder with no error, and then returns no "
            "tokens, or only unknown ones."
        )
    elif len(absent) == 1 and "tokenizer.json" not in names and "merges" in str(error):
        message = f"{recipe.spec} has half of a BPE vocabulary: {absent.pop()} is missing."
    else:
        return None
    return Finding(
        "vocabulary-missing",
        "error",
        "The tokenizer has no vocabulary",
        message,
        Remedy(
            "Save the base model's tokenizer into the folder.",
            "from transformers import AutoTokenizer\n\n"
            "AutoTokenizer.from_pretrained(base_model).save_pretrained(folder)",
        ),
    )


def id_outside_model(exam: Exam) -> Iterator[Finding]:
    size, tokenizer, output = exam.model.vocabulary_size, exam.tokenizer, exam.output
    if size is None or not isinstance(tokenizer, HuggingFaceTokenizer):
        return
    entries = [i for i in range(size, tokenizer.pretrained.vocab_size) if i not in tokenizer.kinds]
    outside = sorted(each for each in tokenizer.kinds if each >= size)
    row = next((row for row, ids in enumerate(output.ids) if max(ids, default=0) >= size), None)
    if row is None and not outside and not entries:
        return
    evidence = []
    severity: Severity = "error"
    if row is not None:
        places = [index for index, each in enumerate(output.ids[row]) if each >= size]
        culprits = list(dict.fromkeys(output.ids[row][index] for index in places))
        evidence, lead = [exam.show(row, places)], "The output holds"
    elif entries:
        culprits, lead = entries, "The vocabulary itself has"
    else:
        culprits, lead = outside, "This text avoids them, but the tokenizer has"
        severity = "warning" if any(_will_be_used(exam, each) for each in outside) else "note"
    named = [f"{quote(tokenizer.piece(each) or '')} (ID {each})" for each in culprits[:3]]
    more = f" and {len(culprits) - 3:,} more" if len(culprits) > 3 else ""
    roles = [r for each in exam.card.special_tokens if each.id in culprits for r in each.roles]
    # transformers appends a special token that the vocabulary lacks.
    typo = f" If {roles[0]}_token was meant to name an existing token, correct it." if roles else ""
    yield Finding(
        "id-outside-model",
        severity,
        "An ID is beyond the model's embeddings",
        f"vocab_size in config.json is {size}, so the model fails on IDs from there up. {lead} "
        f"{listed(named)}{more}.",
        Remedy(
            f"Give the model a row for each token, then train the new rows.{typo}",
            "model.resize_token_embeddings(len(tokenizer))",
        ),
        evidence,
    )


def _will_be_used(exam: Exam, token_id: int) -> bool:
    """Published models leave out a mask or an image token that their task never meets."""
    roles = {r for each in exam.card.special_tokens if each.id == token_id for r in each.roles}
    return (
        bool(roles & {"pad", "bos", "eos", "sep", "cls"})
        or exam.tokenizer.kinds[token_id] is not Kind.SPECIAL
        or exam.tokenizer.piece(token_id) in own_tokens(exam.tokenizer)
    )


def loaders_disagree(exam: Exam) -> Iterator[Finding]:
    tokenizer, file = exam.tokenizer, written(exam.tokenizer)
    if file is None or exam.setup.loader == "file":
        return
    assert isinstance(tokenizer, HuggingFaceTokenizer)
    severity: Severity = "warning"
    found = _disagreement(exam, file, probes.EVERYDAY if exam.is_probing else None)
    if found is None:
        severity, found = "note", _disagreement(exam, file, probes.TEXTS)
    if found is None:
        return
    name, ours, theirs = found
    causes = _causes(tokenizer, file)
    if causes and tokenizer.origin.class_name == "AutoTokenizer":
        cause = f"{type(tokenizer.pretrained).__name__} builds its own pipeline. {' '.join(causes)}"
        remedy = run_the_file(exam, "Run tokenizer.json as it is written.")
    else:
        cause = "The config files add or change tokens that tokenizer.json does not know of."
        remedy = Remedy(
            "Save all the files anew, so that they agree.", "tokenizer.save_pretrained(folder)"
        )
    if "tokenizer_config.json" not in files_of(tokenizer):
        cause += " There is no tokenizer_config.json, so the class uses its defaults."
    yield Finding(
        "loaders-disagree",
        severity,
        "AutoTokenizer and tokenizer.json give other IDs",
        f"On {name}, AutoTokenizer gives other IDs than tokenizer.json does in tokenizers, "
        f"transformers.js or an inference server. {cause}",
        remedy,
        side_by_side(("AutoTokenizer", tokenizer, ours), ("tokenizer.json", tokenizer, theirs)),
    )


def _disagreement(
    exam: Exam, file: Written, tried: list[str] | None
) -> tuple[str, list[int], list[int]] | None:
    """The first of the `tried` probes, or else of the user's texts, on which the IDs differ."""
    if tried:
        encodings = exam.tokenizer.encode_each(tried)
        names = [f"the probe {quote(text)}" for text in tried]
    else:
        encodings = [passage.encoding for passage in exam.passages]
        names = [passage.name for passage in exam.passages]
    texts = [encoding.text for encoding in encodings]
    try:
        with reported_as(InputError, "tokenizer.json cannot encode this text"):
            theirs = file.backend.encode_batch_fast(texts, add_special_tokens=exam.adds_special)
    except InputError:
        # A vocabulary with no unknown token refuses unseen words under either loader.
        return None
    splits = exam.call.get("split_special_tokens") not in (None, file.backend.encode_special_tokens)
    for name, encoding, other in zip(names, encodings, theirs, strict=True):
        ours = [*exam.before, *(encoding.ids or ()), *exam.after]
        is_typed = splits and any(each.piece in encoding.text for each in exam.card.special_tokens)
        if ours != other.ids and not is_typed:
            return name, ours, other.ids
    return None


def _causes(tokenizer: HuggingFaceTokenizer, file: Written) -> list[str]:
    causes = []
    for part in ("normalizer", "pre_tokenizer"):
        saved, run = (stages(getattr(each, part)) for each in (file.backend, tokenizer.backend))
        label = part.replace("_", "-")
        kinds = [" + ".join(stage["type"] for stage in each) or "none" for each in (saved, run)]
        if kinds[0] != kinds[1]:
            causes.append(f"The file's {label} is {kinds[0]}; the one that runs is {kinds[1]}.")
            continue
        causes += [
            f"The file's {label} has {name}={brief(value, 40)}; the one that runs has "
            f"{brief(other.get(name), 40)}."
            for stage, other in zip(saved, run, strict=True)
            for name, value in stage.items()
            if value != other.get(name) and name not in _IDLE_SETTINGS
        ]
    if file.model_differences:
        causes.append(f"The file's model has {brief(file.model_differences)}, which is left out.")
    if file.backend.encode("").ids != [*tokenizer.wrapping[0], *tokenizer.wrapping[1]]:
        causes.append("The file's post-processor adds other special tokens.")
    return causes


def baked_in_state(exam: Exam) -> Iterator[Finding]:
    file = written(exam.tokenizer)
    saved = {name: file.outline.get(name) for name in ("truncation", "padding")} if file else {}
    saved = {name: value for name, value in saved.items() if value}
    if not saved:
        return
    effects, evidence = [], []
    if cut := saved.get("truncation"):
        longest = cut["max_length"]
        effects.append(f"truncates to {counted(longest, 'token')}")
        rows = (row for row, ids in enumerate(exam.output.ids) if len(ids) > longest)
        evidence = [exam.show(row, range(longest, len(exam.output.ids[row]))) for row in rows][:1]
    if padding := saved.get("padding"):
        strategy: Any = padding["strategy"]
        fixed = strategy.get("Fixed") if isinstance(strategy, dict) else None
        effects.append(f"pads to {counted(fixed, 'token') if fixed else 'the longest row'}")
    yield Finding(
        "baked-in-state",
        "warning",
        f"tokenizer.json has {' and '.join(saved)} saved in it",
        f"tokenizer.json {' and '.join(effects)}. The tokenizers library, and every server built "
        "on it, does so to each text without a word; a transformers call does not. It was most "
        "likely saved after a call with those options.",
        edit_file(
            "tokenizer.json",
            "Set it to null in the file.",
            *(f"data[{name!r}] = None" for name in saved),
        ),
        evidence,
    )
