"""Who is looking."""

import streamlit as st

from protlens import hosting


def is_visitor() -> bool:
    return hosting.is_public(st.get_option("server.address"), st.context.headers, st.context.url)
