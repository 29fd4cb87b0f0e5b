"""Widget callbacks, in a real Streamlit run."""

from streamlit.testing.v1 import AppTest


def two_switches():
    import streamlit as st

    from tokenizer_lib.ui import controls

    saved = st.session_state.setdefault("saved", [])
    st.toggle("Present", key="present", on_change=controls.with_value("present", saved.append))
    st.toggle("Late", key="late", on_change=controls.with_value("gone", saved.append))


def test_a_callback_whose_widget_is_gone_changes_nothing():
    app = AppTest.from_function(two_switches, default_timeout=30).run()
    for switch in app.toggle:
        switch.set_value(True)
    app.run()
    assert not app.exception
    assert app.session_state["saved"] == [True]
