"""The explanation of the visitor's text, redrawn on every keystroke."""

from typing import Any

from tokenizer_lib.explain.excerpts import excerpt_at
from tokenizer_lib.tokenizer import Tokenizer
from tokenizer_lib.ui.components import mount
from tokenizer_lib.ui.explain import marks, words
from tokenizer_lib.ui.explain.stages import pipeline_html
from tokenizer_lib.ui.visitor import current

_AT, _STEP, _VIEW = "explain.at", "explain.step", "explain.view"


def mount_steps(key: str, setting: str, data: dict[str, Any], **triggers: Any) -> None:
    """Show steps, with the one on view bound to `setting`. With none set, the last is shown."""
    settings = current().settings

    def save(step: object) -> None:
        settings[setting] = step

    mount(
        "explain-steps", key, data | {"step": _whole(settings.get(setting))}, step=save, **triggers
    )


def show_explanation(tokenizer: Tokenizer, *, as_pipeline: bool) -> None:
    visitor = current()
    noted = _whole(visitor.settings.get(_AT))

    def choose(position: object) -> None:
        visitor.settings[_AT] = position
        visitor.settings.pop(_STEP, None)

    def choose_word(position: object) -> None:
        choose(position)
        visitor.settings.pop(_VIEW, None)

    def answer(text: str, request: dict[str, Any], memory: dict[str, Any]) -> dict[str, Any]:
        at = _whole(request.get("at", noted))
        excerpt = excerpt_at(tokenizer, text, at or 0)
        source = (tokenizer, excerpt.text)
        if memory.get("source") != source:
            memory.update(explanation=tokenizer.explain(excerpt.text), source=source)
        explanation = memory["explanation"]
        html = words.excerpt_bar(excerpt, len(text))
        if not explanation.words:
            advice = "This text gives no tokens." if text else "Type some text to see its steps."
            return {"html": html + marks.note(advice)}
        if at is None:
            chosen = words.most_telling(explanation)
        else:
            chosen = explanation.word_at(at - excerpt.start)
        if as_pipeline:
            return {"html": html + pipeline_html(tokenizer, explanation, excerpt.start, chosen)}
        html += words.word_buttons(tokenizer, explanation, excerpt.start, chosen)
        return {"html": html + words.word_html(tokenizer, explanation, explanation.words[chosen])}

    visitor.views["explanation"] = answer
    data = {"view": "explanation", "version": str(hash((tokenizer.recipe.key, noted, as_pipeline)))}
    mount_steps("explanation", _STEP, data, move=choose, word=choose_word)


def _whole(value: object) -> int | None:
    return value if type(value) is int and 0 <= value < 2**31 else None
