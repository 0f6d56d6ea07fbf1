"""Plotly figures: tables in, a figure out. None sets a background or a text colour."""
