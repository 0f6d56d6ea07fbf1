"""The dashboard: `protlens app`, or `streamlit run app.py`."""

from pages.ui import navigation

navigation.run()
