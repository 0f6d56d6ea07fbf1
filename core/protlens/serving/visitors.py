"""Telling a visitor to the dashboard from its owner."""

import ipaddress
from collections.abc import Mapping
from urllib.parse import urlsplit

from protlens import settings

_PROXY_HEADERS = {"forwarded", "x-forwarded-for", "x-forwarded-host", "x-real-ip", "via"}


def is_loopback(host: str | None) -> bool:
    """Whether it is 'localhost' or a loopback address. No name is looked up."""
    try:
        return host == "localhost" or ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return False


def is_public(address: str | None, headers: Mapping[str, str], url: str | None = None) -> bool:
    """Whether a session is a visitor's rather than the owner's.

    A server on loopback is still public to whoever comes through a proxy or a tunnel, as everyone
    does on Streamlit Community Cloud.
    """
    headers = {name.lower(): value for name, value in headers.items()}
    addresses = [f"//{headers.get('host', 'localhost')}", headers.get("origin"), url]
    try:
        hosts = [address, *(urlsplit(one).hostname for one in addresses if one)]
    except ValueError:
        return True
    return (
        settings.public()
        or not _PROXY_HEADERS.isdisjoint(headers)
        or not all(map(is_loopback, hosts))
    )
