"""Copy as Python: a few lines on the real library that print the same IDs as the page."""

import keyword
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from tokenizer_lib.batch_layout import BatchLayout
from tokenizer_lib.errors import InputError
from tokenizer_lib.recipes import Recipe
from tokenizer_lib.setups import Setup
from tokenizer_lib.tokenizer import Tokenizer

OUTPUTS = ("list", "NumPy", "PyTorch")
_TENSORS = {"NumPy": "np", "PyTorch": "pt"}
_LINE = 88


def text_snippet(tokenizer: Tokenizer, setup: Setup, output: str = "list") -> str:
    """For the setup's one text. A tokenizer with no vocabulary prints its tokens."""
    lines = [*loading_lines(tokenizer), "", f"text = {literal(setup.texts[0])}"]
    if _is_transformers(tokenizer):
        tensors = {"return_tensors": _TENSORS[output]} if output in _TENSORS else {}
        call = call_code("tokenizer", ["text"], setup.call | tensors)
        return _script([*lines, f"encoded = {call}", 'print(encoded["input_ids"])'])
    expression = _encode_expression(tokenizer, setup.call)
    if not tokenizer.has_ids:
        return _script([*lines, f"tokens = {expression}", "print(tokens)"])
    return _script(_printing([*lines, f"input_ids = {expression}"], output))


def batch_snippet(tokenizer: Tokenizer, setup: Setup, output: str = "list") -> str:
    lines = [*loading_lines(tokenizer), "", f"texts = {literal(setup.texts)}"]
    if setup.pairs:
        lines.append(f"pairs = {literal(setup.pairs)}")
    if not _is_transformers(tokenizer):
        return _script(_printing(lines + _own_batching(tokenizer, setup), output))
    tensors = {"return_tensors": _TENSORS[output]} if output in _TENSORS else {}
    call = call_code("tokenizer", ["texts", "pairs"][: 1 + bool(setup.pairs)], setup.call | tensors)
    return _script([*lines, f"batch = {call}", 'print(batch["input_ids"])'])


def chat_snippet(tokenizer: Tokenizer, setup: Setup, output: str = "list") -> str:
    options = setup.chat | {"tokenize": True, "return_dict": True}
    if output in _TENSORS:
        options["return_tensors"] = _TENSORS[output]
    call = call_code("tokenizer.apply_chat_template", ["messages"], options)
    lines = [*loading_lines(tokenizer), "", f"messages = {literal(setup.messages)}"]
    return _script([*lines, f"encoded = {call}", 'print(encoded["input_ids"])'])


def literal(value: Any) -> str:
    """Python for a JSON value. `repr` escapes whatever could end a string or hide in it."""
    flat = repr(value)
    if len(flat) <= _LINE or not isinstance(value, list):
        return flat
    return "[\n" + "".join(f"    {item!r},\n" for item in value) + "]"


def loading_lines(tokenizer: Tokenizer, recipe: Recipe | None = None) -> list[str]:
    """The lines that open this tokenizer with its own library, or a `recipe` varied from it."""
    anything: Any = tokenizer
    match tokenizer.card.library:
        case "transformers":
            return _transformers_loading(anything, recipe or tokenizer.recipe)
        case "tiktoken":
            name = anything.encoding.name
            return ["import tiktoken", "", f"tokenizer = tiktoken.get_encoding({name!r})"]
        case "SentencePiece":
            opened = f"sentencepiece.SentencePieceProcessor(model_file={_location(tokenizer)!r})"
            return ["import sentencepiece", "", f"tokenizer = {opened}"]
        case "spaCy":
            language = "xx" if tokenizer.recipe.files else tokenizer.spec.removeprefix("spacy:")
            lines = ["import spacy", "", f"nlp = spacy.blank({language!r})"]
            if tokenizer.recipe.files:
                lines.append(f"nlp.tokenizer.from_disk({_location(tokenizer)!r})")
            return lines
        case "NLTK":
            return _nltk_loading(anything.has_punkt_tab)
        case "rjieba" | "regex":
            return [f"import {tokenizer.card.library}"]
    return []


def _is_transformers(tokenizer: Tokenizer) -> bool:
    return tokenizer.card.library == "transformers"


def _is_in_place(recipe: Recipe) -> bool:
    """Whether its library can open the files where they lie. An archive must be unpacked."""
    return bool(recipe.files and recipe.files.path and recipe.files.path.suffix != ".zip")


def _location(tokenizer: Tokenizer) -> str:
    """Where the files are for the user: as named on the command line, or beside the script."""
    files = tokenizer.recipe.files
    if files is None or _is_in_place(tokenizer.recipe):
        return tokenizer.spec
    return "." if _is_transformers(tokenizer) else next(iter(files.contents))


def _transformers_loading(tokenizer: Any, recipe: Recipe) -> list[str]:
    class_name = (
        "PreTrainedTokenizerFast" if recipe.loader == "file" else tokenizer.origin.class_name
    )
    source, options, notes = repr(_location(tokenizer)), dict(recipe.load), []
    opener = f"{class_name}.from_pretrained"
    if recipe.spec == "builtin" and not recipe.files:
        notes, source = ["from tokenizer_lib.paths import ASSETS"], 'ASSETS / "builtin"'
    elif recipe.files is None:
        repo, _, revision = recipe.spec.partition("@")
        source, options = repr(repo), {"revision": revision} | options if revision else options
    elif not _is_in_place(recipe):
        notes = [
            "",
            f"# Run this in a folder that holds {ascii(list(tokenizer.origin.files))[1:-1]}.",
        ]
    elif recipe.files.path and recipe.files.path.is_file():
        is_pipeline = Path(recipe.spec).suffix == ".json"
        opener = class_name
        source = f"{'tokenizer_file' if is_pipeline else 'vocab'}={source}"
    names = ["AddedToken"] * bool(recipe.add_tokens) + [class_name]
    lines = [
        f"from transformers import {', '.join(names)}",
        *notes,
        "",
        f"tokenizer = {call_code(opener, [source], options)}",
    ]
    for token in recipe.add_tokens:
        flags = {name: flag for name, flag in token.items() if name != "content"}
        lines.append(
            f"tokenizer.add_tokens({call_code('AddedToken', [repr(token['content'])], flags)})"
        )
    return lines


def _nltk_loading(has_punkt_tab: bool) -> list[str]:
    if has_punkt_tab:
        return ["from nltk import word_tokenize"]
    from tokenizer_lib.backends.nltk_words import ABBREVIATIONS

    return [
        "from nltk import word_tokenize",
        "from nltk.tokenize.punkt import PunktParameters, PunktSentenceTokenizer",
        "",
        "# With punkt_tab installed, word_tokenize(text) finds the sentences itself.",
        "parameters = PunktParameters()",
        f"parameters.abbrev_types = set({ABBREVIATIONS!r}.split())",
        "sentences = PunktSentenceTokenizer(parameters).tokenize",
    ]


def _encode_expression(tokenizer: Any, call: Mapping[str, Any]) -> str:
    """An expression over `text`, for the libraries other than transformers."""
    match tokenizer.card.library:
        case "tiktoken" if call.get("split_special_tokens"):
            return "tokenizer.encode_ordinary(text)"
        case "tiktoken":
            return 'tokenizer.encode(text, allowed_special="all")'
        case "SentencePiece":
            wrapping = tokenizer.wrapping if call.get("add_special_tokens", True) else ((), ())
            added = {
                name: True
                for name, ids in zip(("add_bos", "add_eos"), wrapping, strict=True)
                if ids
            }
            return call_code("tokenizer.encode", ["text"], added)
        case "spaCy":
            return "[token.text for token in nlp(text)]"
        case "NLTK" if tokenizer.has_punkt_tab:
            return "word_tokenize(text)"
        case "NLTK":
            return "[t for s in sentences(text) for t in word_tokenize(s, preserve_line=True)]"
        case "rjieba":
            return "rjieba.cut(text)"
        case "regex":
            return f'regex.findall(r"{tokenizer.pattern.pattern}", text)'
    plain = {"bytes": "list(text.encode())", "chars": "[ord(character) for character in text]"}
    if tokenizer.spec in ("whitespace", *plain):
        return plain.get(tokenizer.spec, "text.split()")
    raise InputError(f"There is no snippet for {tokenizer.spec}.")


def _own_batching(tokenizer: Tokenizer, setup: Setup) -> list[str]:
    """These libraries neither cut nor pad, so the snippet does both."""
    call = setup.call
    layout = BatchLayout(tokenizer, setup)
    batch = layout.batch
    expression = _encode_expression(tokenizer, call | {"add_special_tokens": False})
    if call.get("is_split_into_words"):
        expression = f"[each for text in text for each in {expression}]"
    before, after = tokenizer.wrapping if call.get("add_special_tokens", True) else ((), ())

    def wrapped(ids: str) -> str:
        return " + ".join([*[str(before)] * bool(before), ids, *[str(after)] * bool(after)])

    lines = [f"encode = lambda text: {expression}"]
    sides = [rows for rows in (setup.texts, setup.pairs) if rows]
    kept = [[(p.start, p.stop) for p in layout.parts(row)] for row in range(len(batch.input_ids))]
    is_cut = any(part.cut for row in range(len(kept)) for part in layout.parts(row))
    limit = call.get("max_length") or 0
    room = limit - len(before) - len(after)
    if setup.pairs and not is_cut:
        both = f"{wrapped('encode(a)')} + {wrapped('encode(b)')}"
        lines.append(f"input_ids = [{both} for a, b in zip(texts, pairs)]")
    elif not setup.pairs and (not is_cut or (room > 0 and len(kept) == len(setup.texts))):
        cut = f"[:{room}]" if tokenizer.card.truncation_side == "right" else f"[-{room}:]"
        lines.append(f"input_ids = [{wrapped('encode(text)' + cut * is_cut)} for text in texts]")
    else:
        names = ("texts", "pairs")[: len(sides)]
        parts = [wrapped(f"encode({n}[row])[slice(*kept[{i}])]") for i, n in enumerate(names)]
        plan = list(zip(batch.overflow_to_sample_mapping, kept, strict=True))
        lines += [
            f"# For each sequence, its row and the tokens that max_length={limit} keeps.",
            f"plan = {literal(plan)}",
            f"input_ids = [{' + '.join(parts)} for row, kept in plan]",
        ]
    if any(0 in mask for mask in batch.attention_mask):
        width = min(map(len, batch.input_ids))
        padding = f"[{tokenizer.card.pad_id}] * ({width} - len(ids))"
        side = call.get("padding_side") or tokenizer.card.padding_side
        padded = f"ids + {padding}" if side == "right" else f"{padding} + ids"
        lines.append(f"input_ids = [{padded} for ids in input_ids]")
    return lines


def _printing(lines: list[str], output: str) -> list[str]:
    module, function = {"NumPy": ("numpy", "array"), "PyTorch": ("torch", "tensor")}.get(
        output, ("", "")
    )
    if not module:
        return [*lines, "print(input_ids)"]
    return [f"import {module}", *lines, f"print({module}.{function}(input_ids))"]


def call_code(function: str, positional: list[str], options: Mapping[str, Any]) -> str:
    """An option's name comes from a setup file, so it is never trusted to be an identifier."""
    arguments = positional + [
        f"{name}={value!r}"
        if name.isascii() and name.isidentifier() and not keyword.iskeyword(name)
        else f"**{{{name!r}: {value!r}}}"
        for name, value in options.items()
    ]
    flat = f"{function}({', '.join(arguments)})"
    if len(flat) <= _LINE - 12:
        return flat
    return f"{function}(\n" + "".join(f"    {each},\n" for each in arguments) + ")"


def _script(lines: list[str]) -> str:
    return "\n".join(lines).strip() + "\n"
