from pages import ui

ui.public()
