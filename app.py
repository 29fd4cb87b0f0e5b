"""The Tokenizer Playground: `streamlit run app.py`."""

import streamlit as st

from tokenizer_lib.ui import server, shell


def main() -> None:
    shell.run()


app = st.App(main, routes=server.routes(), middleware=server.middleware(), lifespan=server.lifespan)

if __name__ == "__main__":
    app.run()
