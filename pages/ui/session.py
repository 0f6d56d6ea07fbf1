"""Who is looking."""

import streamlit as st

from protlens import visitors


def is_visitor() -> bool:
    return visitors.is_public(st.get_option("server.address"), st.context.headers, st.context.url)
