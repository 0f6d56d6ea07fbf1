"""Redraw docs/images from a home that `protlens build` has filled: python -m docs.screenshots"""

import io
import tempfile
from pathlib import Path

from PIL import Image

from protlens import settings
from tests.browser import driving

# image -> (address, theme)
SHOTS = {
    "annotate": ("", "light"),
    "protein": ("protein?protein=CD4", "light"),
    "topology": ("protein?protein=ADRB2", "light"),
    "map": ("map?mark=CD4", "dark"),
    "evaluation": ("evaluation?view=Curves", "light"),
    "sql": ("sql?question=Which+domains+all+but+guarantee+a+membrane+type%3F", "dark"),
}
HEIGHTS = {"annotate": 1240, "protein": 2800, "evaluation": 1060, "sql": 1160}


def main() -> None:
    with (
        tempfile.TemporaryDirectory() as folder,
        driving.serving(settings.home(), Path(folder, "log")) as server,
        driving.chromium() as browser,
    ):
        page = browser.new_page()
        driving.visit(page, f"{server.url}/jobs")  # a cold server's first page has a wider menu
        for name, (address, theme) in SHOTS.items():
            page.set_viewport_size({"width": 1360, "height": HEIGHTS.get(name, 860)})
            page.emulate_media(color_scheme=theme)
            driving.visit(page, f"{server.url}/{address}")
            if button := {"annotate": "Try an example", "sql": "Run"}.get(name):
                page.get_by_role("button", name=button).first.click()
                page.mouse.move(0, 0)
                driving.settle(page)
            page.wait_for_timeout(1000)
            shown = (
                page.get_by_alt_text("path through the membrane") if name == "topology" else page
            )
            image = Image.open(io.BytesIO(shown.screenshot())).convert("RGB")
            image.save(Path(__file__).parent / "images" / f"{name}.png", optimize=True)


if __name__ == "__main__":
    main()
