"""Finds the modules of one layer (`api`, `views`, `tasks`, `admin`, `audit`, ...) in every app."""

import pkgutil
from importlib import import_module, util
from types import ModuleType

APPS = ("players", "games", "hosting", "ratings", "tournaments", "clubs", "study", "config")


def modules_of(layer: str) -> list[ModuleType]:
    found = []
    for name in (f"{app}.{layer}" for app in APPS):
        if util.find_spec(name) is None:
            continue
        package = import_module(name)
        inside = pkgutil.walk_packages(getattr(package, "__path__", []), f"{name}.")
        found += [package, *(import_module(module.name) for module in inside)]
    return found


def audits() -> list[ModuleType]:
    """Each has `differences()`. An app's `audit` is one such module, or a folder of them."""
    return [module for module in modules_of("audit") if not hasattr(module, "__path__")]
