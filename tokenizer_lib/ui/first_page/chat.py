"""Chat mode: messages in, and the prompt that the model receives."""

import json
from functools import partial
from typing import Any

import streamlit as st

from tokenizer_lib import catalog
from tokenizer_lib.chat import Chat, chat_template, expect_chat, render_chat
from tokenizer_lib.chat_tokens import ChatTokens
from tokenizer_lib.errors import InputError
from tokenizer_lib.setups import Setup, readable_json
from tokenizer_lib.snippets import chat_snippet
from tokenizer_lib.text_files import parse_json
from tokenizer_lib.tokenizer import Tokenizer
from tokenizer_lib.ui import controls
from tokenizer_lib.ui.doctor.line import show_doctor_line
from tokenizer_lib.ui.export_panel import copy_as_python, download, save_setup
from tokenizer_lib.ui.notices import caption, code_span, errors_shown, escape, notice
from tokenizer_lib.ui.token_view import TokenView, live_tokens
from tokenizer_lib.ui.visitor import current

_ROLES = ("system", "user", "assistant", "tool")
_TOOLS_EXAMPLE = '[{"type": "function", "function": {"name": "get_weather", "parameters": {}}}]'


def show(tokenizer: Tokenizer | None) -> None:
    draft = current().draft("chat")
    inputs, result = st.columns([1, 2])
    with inputs:
        _edit_messages(draft.messages)
        if tokenizer:
            with controls.tucked("chat"):
                _edit_options(tokenizer, draft.chat)
    if tokenizer is None:
        return None
    with result, errors_shown():
        if chat_template(tokenizer, draft.chat) is None:
            return _say_no_template(tokenizer)
        setup = current().setup("chat")
        _show_prompt(tokenizer, setup, _rendered(tokenizer, setup))
        show_doctor_line(setup)
    return None


def get_ready(tokenizer: Tokenizer | None, is_shown: bool) -> None:
    """Once a visit, as soon as a chat is likely."""
    if is_shown or (tokenizer and chat_template(tokenizer, {})):
        current().remember("expects-chat", True, expect_chat)


def options(tokenizer: Tokenizer) -> None:
    caption("The template writes the special tokens itself, so none are added after it.")


def export(tokenizer: Tokenizer) -> None:
    setup = current().setup("chat")
    chat = _rendered(tokenizer, setup)
    copy_as_python(partial(chat_snippet, tokenizer, setup))
    with st.container(horizontal=True):
        download("Prompt", lambda: chat.prompt, "prompt.txt")
        save_setup("chat")


def _rendered(tokenizer: Tokenizer, setup: Setup) -> Chat:
    if problem := _tools_problem():
        raise problem

    def render() -> Chat:
        with st.spinner("Rendering the template"):
            return render_chat(tokenizer, setup.messages, **setup.chat)

    return current().remember_outcome("chat", (tokenizer.recipe.key, setup.to_json()), render)


def _show_prompt(tokenizer: Tokenizer, setup: Setup, chat: Chat) -> None:
    encoding = tokenizer.encode(chat.prompt, add_special_tokens=False)
    if encoding.ids != chat.ids:
        raise InputError(
            "This chat's options cut, pad or escape the prompt, which cannot be drawn as text. "
            f"Its {len(chat.ids):,} IDs begin {chat.ids[:200]}."
        )
    tokens = ChatTokens.of(chat, encoding)
    mask = chat.assistant_mask or [0] * len(encoding)
    marks = tuple(
        ("content" if is_content else "template") + " trained" * trained
        for is_content, trained in zip(tokens.is_content, mask, strict=True)
    )
    live_tokens("chat-tokens", TokenView(tokenizer, False, None, chat.prompt, marks))
    names = [message["role"] for message in setup.messages] + ["generation prompt"]
    rows = "".join(
        f"<tr><th>{escape(name)}</th><td>{own}</td><td>{template}</td>"
        f"<td>{own + template}</td></tr>"
        for turn, name in enumerate(names)
        for own, template in [tokens.counts(turn)]
        if own + template or turn < len(setup.messages)
    )
    heading = "<tr><th>Tokens in each turn</th><th>content</th><th>template</th><th>all</th></tr>"
    st.html(f'<table class="facts" data-testid="turns">{heading}{rows}</table>')
    if chat.assistant_mask is None:
        caption("There is no assistant mask: the template has no {% generation %} block.")
    else:
        caption(f"The assistant mask covers the {sum(mask):,} underlined tokens.")


def _say_no_template(tokenizer: Tokenizer) -> None:
    own = ", or write one under Template" * (tokenizer.card.library == "transformers")
    notice(f"{catalog.label(tokenizer.spec)} has no chat template. Pick a chat model{own}.")
    label = f"Try {catalog.label(catalog.CHAT_SPEC)}"
    st.button(label, type="primary", on_click=current().choose, args=(catalog.CHAT_SPEC,))


def _edit_messages(messages: list[dict[str, Any]]) -> None:
    for number in controls.paged("chat.page", len(messages)):
        message = messages[number]
        with st.container(gap="xxsmall"):
            with st.container(horizontal=True, vertical_alignment="center", gap="small"):
                controls.synced(
                    st.selectbox,
                    f"Role of message {number + 1}",
                    f"chat.role-{number}",
                    controls.showable(message["role"]),
                    partial(message.__setitem__, "role"),
                    options=list(dict.fromkeys([*_ROLES, controls.showable(message["role"])])),
                    label_visibility="collapsed",
                )
                st.button(
                    "Remove",
                    key=f"chat.remove-{number}",
                    type="tertiary",
                    on_click=messages.__delitem__,
                    args=(number,),
                )
            _edit_content(message, number)
    role = "assistant" if messages and messages[-1]["role"] == "user" else "user"
    st.button(
        "Add a message",
        icon=":material/add:",
        on_click=messages.append,
        args=({"role": role, "content": ""},),
    )


def _edit_content(message: dict[str, Any], number: int) -> None:
    content = message.get("content")
    if not isinstance(content, str):
        return caption(json.dumps({k: v for k, v in message.items() if k != "role"})[:500])
    return controls.synced(
        st.text_area,
        f"Message {number + 1}",
        f"chat.content-{number}",
        controls.showable(content),
        partial(message.__setitem__, "content"),
        height="content",
        label_visibility="collapsed",
    )


def _edit_options(tokenizer: Tokenizer, store: dict[str, Any]) -> None:
    controls.toggle("`add_generation_prompt`", "chat.add_generation_prompt", store=store)
    with st.expander("Tools"):
        tools = readable_json(store["tools"]) if store.get("tools") else ""
        typed = current().settings.get("chat.broken-tools", tools)
        controls.synced(
            st.text_area,
            "A JSON list of tools",
            "chat.tools",
            controls.showable(str(typed)),
            partial(_save_tools, store),
            placeholder=_TOOLS_EXAMPLE,
            height=160,
        )
    if tokenizer.card.library == "transformers":
        with st.expander("Template"):
            own = chat_template(tokenizer, {"tools": store.get("tools")}) or ""
            label = f"Jinja, as in {code_span('chat_template')}"
            controls.text(label, "chat.chat_template", own, lines=True, store=store, height=260)
            if "chat_template" in store:
                st.button("Back to its own", on_click=store.pop, args=("chat_template",))


def _parsed_tools(typed: str) -> list[Any] | None:
    tools = parse_json(typed, "The list of tools") if typed.strip() else None
    if tools is not None and not (
        isinstance(tools, list) and all(isinstance(t, dict) for t in tools)
    ):
        raise InputError(f"The tools must be a JSON list of objects, such as {_TOOLS_EXAMPLE}")
    return tools


def _save_tools(store: dict[str, Any], typed: str) -> None:
    """Text that does not parse yet is kept as it was typed."""
    settings = current().settings
    settings["chat.broken-tools"] = typed
    if not _tools_problem():
        del settings["chat.broken-tools"]
        store.pop("tools", None)
        if tools := _parsed_tools(typed):
            store["tools"] = tools


def _tools_problem() -> InputError | None:
    try:
        _parsed_tools(str(current().settings.get("chat.broken-tools", "")))
    except InputError as error:
        return error
    return None
