"""Copy link: the page and its state, packed into the fragment, which no server ever sees."""

from collections.abc import Iterator
from dataclasses import replace

import streamlit as st

from tokenizer_lib import catalog, links
from tokenizer_lib.errors import InputError, PlaygroundError
from tokenizer_lib.ui import launch
from tokenizer_lib.ui.components import mount
from tokenizer_lib.ui.export_panel import save_setup
from tokenizer_lib.ui.notices import caption, notice
from tokenizer_lib.ui.visitor import current

_SHOWS_UPLOAD = {"compare.mode": "A corpus", "languages.source": "Upload", "build.source": "Upload"}


def shareable_state(page: str) -> links.State:
    """This page's part of the visit. Other pages' rows and messages are not given away with it."""
    visitor = current()
    state = visitor.state()
    kind = setup_kind(page)
    prefixes = (page, "export") + (("chat", "decode") if page == "tokens" else ())
    settings = {k: v for k, v in state.settings.items() if k.partition(".")[0] in prefixes}
    drafts = {k: draft for k, draft in state.drafts.items() if k == kind or page == "doctor"}
    shows_text = kind == "text" and page != "languages"
    state = replace(
        state, text=state.text if shows_text else None, drafts=drafts, settings=settings
    )
    for name in _strings([visitor.choice.tokenizer, settings]):
        if name in launch.tokenizer_paths or (name.startswith(catalog.OWN) and name in visitor.own):
            raise InputError(
                f"{catalog.label(name)} is a tokenizer of your own, which cannot travel with this "
                "page. Send its files along with the setup file."
            )
    if any(settings.get(key) == value for key, value in _SHOWS_UPLOAD.items()):
        raise InputError("This page shows an upload, which cannot travel with it. Send the file.")
    return state


def setup_kind(page: str) -> str:
    is_chat = page == "tokens" and current().settings.get("tokens.mode") == "Chat"
    return "batch" if page == "batch" else "chat" if is_chat else "text"


def copy_link(page: str) -> None:
    popover = st.popover(
        "Copy link", icon=":material/link:", type="tertiary", key="link-panel", on_change="rerun"
    )
    if not popover.open:
        return
    with popover:
        try:
            mount("link", "link", {"fragment": links.pack(shareable_state(page))})
            caption("It holds this page's text and options. Whoever has it can read them.")
        except PlaygroundError as error:
            notice(f"No link was made. {error}", "warning")
            save_setup(setup_kind(page))


def _strings(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | dict):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _strings(each)
