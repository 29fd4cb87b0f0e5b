"""Widgets bound to the visitor's state, so that links, reloads and lessons restore them.

`key` is `page.name`. The value lives in `visitor.settings[key]`, or in `store[name]` where a
store is given, and is absent while it equals the default. A stored value may come from a
stranger's link, so one that the widget cannot show gives way to the default.
"""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from tokenizer_lib.ui.visitor import current

T = TypeVar("T")
Store = dict[str, Any] | None

_PAGE_SIZE = 8
_GONE = object()


def bound(
    widget: Callable[..., Any],
    label: str,
    key: str,
    default: Any,
    is_valid: Callable[[Any], bool],
    store: Store = None,
    **options: Any,
) -> Any:
    values, name = (current().settings, key) if store is None else (store, key.rpartition(".")[2])
    value = values.get(name, default)
    value = value if is_valid(value) else default

    def save(chosen: Any) -> None:
        values[name] = chosen
        if chosen == default:
            del values[name]

    synced(widget, label, key, value, save, **options)
    return value


def synced(
    widget: Callable[..., Any],
    label: str,
    key: str,
    value: Any,
    save: Callable[[Any], None],
    /,
    **options: Any,
) -> None:
    """A widget that shows `value`, wherever that is kept, and hands changes to `save`."""
    # Writing an unchanged value would wipe what is being typed.
    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value
    options = _starting_at(widget, value, options) | options
    widget(label, key=key, on_change=with_value(key, save), **options)


def _starting_at(widget: Callable[..., Any], value: Any, options: dict[str, Any]) -> dict[str, Any]:
    """On another page the browser makes a widget anew, from its default and not from its state."""
    if widget is st.selectbox:
        return {"index": list(options["options"]).index(value)}
    return {"default" if "options" in options else "value": value}


def with_value(key: str, handle: Callable[[Any], None]) -> Callable[[], None]:
    """A callback that hands on a widget's value. A late one may find it gone with its page."""

    def callback() -> None:
        if (value := st.session_state.get(key, _GONE)) is not _GONE:
            handle(value)

    return callback


def toggle(label: str, key: str, default: bool = False, **options: Any) -> bool:
    return bool(bound(st.toggle, label, key, default, lambda v: isinstance(v, bool), **options))


def select(
    label: str, key: str, choices: Sequence[T], default: T | None = None, **options: Any
) -> T:
    return _one_of(st.selectbox, label, key, choices, default, **options)


def segments(
    label: str, key: str, choices: Sequence[T], default: T | None = None, **options: Any
) -> T:
    """Also the way to make tabs, since only the chosen one is then computed."""
    return _one_of(st.segmented_control, label, key, choices, default, required=True, **options)


def _one_of(
    widget: Any, label: str, key: str, choices: Sequence[T], default: T | None, **rest: Any
) -> T:
    first = default if default in choices else choices[0]
    chosen: T = bound(widget, label, key, first, choices.__contains__, options=choices, **rest)
    return choices[choices.index(chosen)]


def multiselect(
    label: str, key: str, choices: Sequence[T], default: Sequence[T] = (), **options: Any
) -> list[T]:
    def is_valid(value: Any) -> bool:
        return (
            isinstance(value, list)
            and len(value) <= (options.get("max_selections") or len(choices))
            and all(each in choices and value.count(each) == 1 for each in value)
        )

    chosen = bound(st.multiselect, label, key, list(default), is_valid, options=choices, **options)
    return list(chosen)


def number(label: str, key: str, default: Any, least: float, most: float, **options: Any) -> Any:
    """Whole numbers if `least` is one. A default of None makes a box that may be left empty."""
    empty = {"value": None} if default is None else {}
    return _ranged(st.number_input, label, key, default, least, most, **empty, **options)


def slider(label: str, key: str, default: T, least: float, most: float, **options: Any) -> T:
    value: T = _ranged(st.slider, label, key, default, least, most, **options)
    return value


def _ranged(
    widget: Any, label: str, key: str, default: Any, least: float, most: float, **rest: Any
) -> Any:
    def is_valid(value: Any) -> bool:
        return type(value) in (int, type(least)) and least <= value <= most

    return bound(widget, label, key, default, is_valid, min_value=least, max_value=most, **rest)


def text(label: str, key: str, default: str = "", *, lines: bool = False, **options: Any) -> str:
    """One line, or with `lines` a text area. Either reports on Enter or on leaving it."""
    widget = st.text_area if lines else st.text_input
    return str(bound(widget, label, key, default, is_showable, **options))


def showable(text: str) -> str:
    """Streamlit cannot send a lone surrogate."""
    return text.encode(errors="backslashreplace").decode()


def is_showable(value: Any) -> bool:
    return isinstance(value, str) and showable(value) == value


def paged(key: str, count: int) -> range:
    """The items of a long list to edit now, with a control to choose others."""
    pages = -(-count // _PAGE_SIZE)
    label = f"Page, of {pages:,} ({count:,} in all)"
    page = number(label, key, 1, 1, pages) if pages > 1 else 1
    return range(count)[(page - 1) * _PAGE_SIZE : page * _PAGE_SIZE]


def turn_to_end(key: str, count: int) -> None:
    current().settings[key] = -(-count // _PAGE_SIZE)


def tucked(key: str, **options: Any) -> DeltaGenerator:
    """A container of controls that presenter mode hides until they are asked for."""
    return st.container(key=f"tucked-{key}", **options)
