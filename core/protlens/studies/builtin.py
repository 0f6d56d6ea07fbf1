"""The built-in studies, by name."""

from pkgutil import resolve_name

from protlens.studies.recipe import Recipe

_RECIPES = {
    "mouse-function": "protlens.studies.mouse_function:RECIPE",
    "human-membrane": "protlens.studies.human_membrane:RECIPE",
    "human-location": "protlens.studies.human_location:RECIPE",
    "human-go": "protlens.studies.human_go:RECIPE",
    "impt": "protlens.studies.impt:RECIPE",
}
RECIPES: dict[str, Recipe] = {name: resolve_name(target) for name, target in _RECIPES.items()}
