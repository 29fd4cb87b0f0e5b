"""What Streamlit and Plotly take alone: a line of text, or two charts as large as Languages'."""

import random

import plotly.graph_objects as go
import streamlit as st

ROWS = [f"Language {number}" for number in range(25)]

choice = st.selectbox("Choice", ["First", "Second"])
if "charts" in st.query_params:
    numbers = random.Random(choice)
    grid = [[numbers.randint(1, 20) for _ in range(4)] for _ in ROWS]
    bars = go.Bar(x=[row[0] for row in grid], y=ROWS, orientation="h", texttemplate="%{x}")
    heatmap = go.Heatmap(z=grid, y=ROWS, texttemplate="%{z}", showscale=False)
    for column, trace in zip(st.columns(2), (bars, heatmap), strict=True):
        column.plotly_chart(go.Figure(trace), height=635, key=trace.type)
else:
    st.text(choice)
