"""``protlens app``"""

import gc
import os
from typing import Annotated

import typer

from protlens.compute import console
from protlens.errors import InputError


def command(
    port: Annotated[int | None, typer.Option(min=1, max=65535, help="[default: 8501]")] = None,
    public: Annotated[
        bool, typer.Option("--public", help="Let visitors browse, predict and query, but no more.")
    ] = False,
    address: Annotated[
        str, typer.Option(help="Where to listen. Any address but loopback implies --public.")
    ] = "127.0.0.1",
    browser: Annotated[bool, typer.Option(help="Open the dashboard in a browser.")] = True,
) -> None:
    """Serve the dashboard."""
    from protlens.serving import hosting, visitors
    from protlens.settings import RESOURCES
    from protlens.store import memory, prebuilt

    port = _free_port(address, [port] if port else list(range(8501, 8601)))
    public = public or not visitors.is_loopback(address)
    if public:
        os.environ["PROTLENS_PUBLIC"] = "1"
    memory.economise()
    gc.set_threshold(20_000)  # a server outlives its garbage, as no other command does
    prebuilt.adopt()
    hosting.warm_up()

    from streamlit.web.cli import main

    host = "localhost" if address in ("0.0.0.0", "::") else address
    url = f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
    console.note(f"ProtLens{' (public)' * public} is at {url}. Ctrl-C stops it.")
    options = [
        f"--server.address={address}",
        f"--server.port={port}",
        "--logger.hideWelcomeMessage=true",
    ]
    # In megabytes. An upload is held in memory, and STRING's files run to gigabytes.
    options.append(f"--server.maxUploadSize={10 if public else 2000}")
    if public or not browser:
        options.append("--server.headless=true")
    main(["run", str(RESOURCES / "app.py"), *options], prog_name="streamlit")


def _free_port(address: str, ports: list[int]) -> int:
    import socket

    family = socket.AF_INET6 if ":" in address else socket.AF_INET
    for port in ports:
        try:
            socket.create_server((address, port), family=family).close()
        except OSError as error:
            cause = (
                os.strerror(error.errno) if error.errno and error.errno > 0 else "no such address"
            )
        else:
            return port
    raise InputError(
        f"Cannot listen on {address}, port {port} ({cause}). Choose another --port or --address."
    )
