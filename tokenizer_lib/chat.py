"""A conversation as `apply_chat_template` renders and encodes it."""

import os
import re
import traceback
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from tokenizer_lib.backends.huggingface import HuggingFaceTokenizer
from tokenizer_lib.encoding import Span
from tokenizer_lib.errors import InputError, PlaygroundError
from tokenizer_lib.isolation import run_isolated, start_worker
from tokenizer_lib.limits import MAX_MESSAGES, TEMPLATE_SECONDS, check_limit, check_text
from tokenizer_lib.tokenizer import Tokenizer

Message = Mapping[str, Any]

_GENERATION_BLOCK = re.compile(r"\{%-?\s*generation\s*-?%\}")
# Noncharacters, which no real text holds.
_OPEN, _CLOSE = "\ufdd0", "\ufdd1"
_OUTPUT_OPTIONS = ("tokenize", "return_dict", "return_tensors", "return_assistant_tokens_mask")


@dataclass(frozen=True)
class Chat:
    prompt: str
    ids: list[int]
    assistant_mask: list[int] | None
    """None where the template has no `{% generation %}` block."""
    contents: list[Span | None]
    """Where each message's own words stand in the prompt, if the template kept them."""
    turn_ends: list[int]
    """Where each message's turn ends in the prompt. The generation prompt follows the last."""


def chat_template(tokenizer: Tokenizer, options: Mapping[str, Any]) -> str | None:
    """The template that these options select, or None if there is none."""
    if not isinstance(tokenizer, HuggingFaceTokenizer):
        return None
    try:
        found = tokenizer.pretrained.get_chat_template(
            options.get("chat_template"), options.get("tools")
        )
    except (ValueError, TypeError):
        return None
    return found if isinstance(found, str) else None


def expect_chat() -> None:
    """Spare the first `render_chat` the seconds that its worker takes to start."""
    start_worker("transformers.models.auto.tokenization_auto")


def render_chat(tokenizer: Tokenizer, messages: Sequence[Message], **options: Any) -> Chat:
    """Options are those of `apply_chat_template`. A template is a program, so it runs apart."""
    template = chat_template(tokenizer, options)
    if template is None:
        raise InputError(f"{tokenizer.spec} has no chat template.", "template-missing")
    if not messages:
        raise InputError("A chat needs at least one message.")
    check_limit(len(messages), MAX_MESSAGES, "The chat", "messages")
    for message in messages:
        if isinstance(message.get("content"), str):
            check_text(message["content"])
    options = {name: value for name, value in options.items() if name not in _OUTPUT_OPTIONS}
    size = sum(len(str(message)) for message in messages)
    return run_isolated(
        _render,
        tokenizer,
        list(messages),
        options | {"chat_template": template},
        what="The chat template",
        advice="Look for a loop that does not end, or a string that keeps growing.",
        seconds=TEMPLATE_SECONDS + size // 200_000,
    )


def _render(
    tokenizer: HuggingFaceTokenizer, messages: list[Message], options: dict[str, Any]
) -> Chat:
    has_mask = bool(_GENERATION_BLOCK.search(options["chat_template"]))
    has_mask = has_mask and not options.get("continue_final_message")
    with tokenizer.borrow() as pretrained:

        def render(some: Sequence[Message], **changes: Any) -> str:
            return str(pretrained.apply_chat_template(some, tokenize=False, **options | changes))

        try:
            prompt = render(messages)
            check_text(prompt)
            encoded = pretrained.apply_chat_template(
                messages, return_assistant_tokens_mask=has_mask, **options
            )
        except (PlaygroundError, MemoryError):
            raise
        except Exception as error:
            raise _template_error(error) from None
        contents = _content_spans(prompt, messages, render)
        ends = _turn_ends(prompt, messages, contents, render)
    return Chat(prompt, encoded["input_ids"], encoded.get("assistant_masks"), contents, ends)


def _template_error(error: Exception) -> InputError:
    frames = traceback.extract_tb(error.__traceback__)
    lines = [frame.lineno for frame in frames if frame.filename == "<template>"]
    line = getattr(error, "lineno", None) or (lines[-1] if lines else None)
    reason = getattr(error, "message", None) or str(error)
    where = f" on line {line}" if line else ""
    return InputError(f"The chat template fails{where}: {reason[:400]}", "template-error")


def _words(message: Message) -> str:
    content = message.get("content")
    return content.strip() if isinstance(content, str) else ""


def _content_spans(
    prompt: str, messages: list[Message], render: Callable[..., str]
) -> list[Span | None]:
    """Render again with each content fenced, since a search would find "user" in its own header."""
    fenced = [
        {**m, "content": m["content"].replace(words, f"{_OPEN}{i}{_OPEN}{words}{_CLOSE}", 1)}
        if (words := _words(m))
        else m
        for i, m in enumerate(messages)
    ]
    try:
        parts = re.split(f"{_OPEN}([0-9]+){_OPEN}([^{_CLOSE}]*){_CLOSE}", render(fenced))
    except Exception:
        parts = [""]
    spans: list[Span | None] = [None] * len(messages)
    rebuilt = parts[0]
    for index, words, after in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
        spans[int(index) % len(spans)] = (len(rebuilt), len(rebuilt) + len(words))
        rebuilt += words + after
    if rebuilt == prompt:
        return spans
    # The template reads the content, so the fences changed what it did.
    position = 0
    for number, words in enumerate(map(_words, messages)):
        start = prompt.find(words, position) if words else -1
        spans[number] = (start, position := start + len(words)) if start >= 0 else None
    return spans


def _turn_ends(
    prompt: str, messages: list[Message], contents: list[Span | None], render: Callable[..., str]
) -> list[int]:
    ends = [0]
    for count, content in enumerate(contents, 1):
        try:
            so_far = render(
                messages[:count], add_generation_prompt=False, continue_final_message=False
            )
        except Exception:
            # Some templates refuse a chat that stops at this turn.
            so_far = ""
        shared = os.path.commonprefix([so_far, prompt])  # noqa: RUF071
        ends.append(max(ends[-1], len(shared), content[1] if content else 0))
    return ends[1:]
