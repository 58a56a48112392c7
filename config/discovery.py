"""Finds the modules in one room (`api`, `views`, `tasks`, `admin`, `audit`) of every app."""

import pkgutil
from importlib import import_module, util
from types import ModuleType

APPS = ("players", "games", "ratings", "tournaments", "config")


def modules_of(room: str) -> list[ModuleType]:
    found = []
    for name in (f"{app}.{room}" for app in APPS):
        if util.find_spec(name) is None:
            continue
        package = import_module(name)
        inside = pkgutil.iter_modules(getattr(package, "__path__", []), f"{name}.")
        found += [package, *(import_module(module.name) for module in inside)]
    return found
