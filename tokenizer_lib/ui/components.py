"""Mount the ES modules of `assets/web` as Streamlit components."""

import json
from collections.abc import Callable
from functools import cache
from typing import Any

import streamlit as st

ROUTE = "_playground"


def route_prefix() -> str:
    base = st.get_option("server.baseUrlPath").strip("/")
    return f"/{base}/{ROUTE}" if base else f"/{ROUTE}"


@cache
def _component(module: str) -> Any:
    address = json.dumps(f"{route_prefix()}/web/{module}.js")
    loader = f"const module = await import(new URL({address}, location.href));\n"
    return st.components.v2.component(
        f"playground_{module.replace('-', '_')}",
        js=loader + "export default (c) => module.default({ ...c, data: c.data[0] });\n",
        isolate_styles=False,
    )


def mount(module: str, key: str, data: Any, **triggers: Callable[[Any], None]) -> None:
    """Run the default export of `assets/web/<module>.js`, again whenever `data` changes.

    `triggers` handle its `setTriggerValue(name, value)`, before the rerun that follows.
    """

    def handler(name: str) -> Callable[[], None]:
        def handle() -> None:
            # A late trigger may find its component gone with the page.
            if (value := st.session_state.get(key, {}).get(name)) is not None:
                triggers[name](value)

        return handle

    callbacks = {f"on_{name}_change": handler(name) for name in triggers}
    # Streamlit would import pandas to search a bare dict for tables, which slows the start.
    _component(module)(key=key, data=[data], **callbacks)
