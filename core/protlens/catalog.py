"""Finding a study by name. A built-in one is stored when it is first asked for."""

from protlens.builtin import RECIPES
from protlens.errors import InputError
from protlens.progress import report
from protlens.settings import BUNDLED
from protlens.store import database, studies
from protlens.study import Info, Study


def available() -> dict[str, Info]:
    """Every study that can be opened, the built-in ones first, whether or not stored yet."""
    stored = {name: study.info for name in studies.names() if (study := studies.load(name))}
    return {name: recipe.info for name, recipe in RECIPES.items()} | stored


def open_study(name: str) -> Study:
    if study := studies.load(name):
        return study
    if name not in RECIPES:
        raise InputError(f"There is no study called '{name}'. Choose {', '.join(available())}.")
    with database.exclusive(f"study-{name}"):
        if name not in studies.names():
            report(f"Setting up {name}")
            studies.save(Study.from_tables(name, RECIPES[name].info, **RECIPES[name].tables()))
    return open_study(name)


def store_bundled() -> None:
    """Make sure that the bundled studies are in the database."""
    for name in BUNDLED:
        open_study(name)
