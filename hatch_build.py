"""Puts the dashboard, SQL and data inside the wheel. An editable install reads them in place."""

from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class BundleResources(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version != "editable":
            for name in ("app.py", "pages", "sql", "data", ".streamlit"):
                build_data["force_include"][name] = f"protlens/{name}"
