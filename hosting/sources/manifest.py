"""`bot.toml`, by which a zip says how it is built and run."""

import shlex
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, fields

from games.rules.words import gettext as _
from games.rules.words import ngettext, numeral
from hosting.faults import BadSource
from hosting.sources.wording import quoted
from web.text import decode

NAME = "bot.toml"
_MOST_BYTES = 8192


@dataclass(frozen=True)
class Manifest:
    build: str = ""
    run: str = ""
    main: str = ""
    protocol: str = ""


def manifest_in(files: Mapping[str, bytes]) -> Manifest:
    """Notepad adds .txt to a name, and Windows hides that."""
    names = sorted(name for name in files if name.lower().removesuffix(".txt") == NAME)
    return read_manifest(files[NAME if NAME in names else names[0]]) if names else Manifest()


def read_manifest(data: bytes) -> Manifest:
    if len(data) > _MOST_BYTES:
        detail = ngettext(
            "bot.toml is longer than {count} byte.",
            "bot.toml is longer than {count} bytes.",
            _MOST_BYTES,
        )
        raise BadSource(detail.format(count=numeral(_MOST_BYTES, ",")))
    try:
        # Text that is pasted from a course's page often has no-break spaces.
        values = tomllib.loads("\n".join(decode(data).text.replace("\xa0", " ").splitlines()))
    except (ValueError, RecursionError) as error:
        raise BadSource(_("bot.toml is not valid TOML: {error}.").format(error=error)) from None
    known = [field.name for field in fields(Manifest)]
    for key, value in values.items():
        if key not in known:
            detail = _("bot.toml has no key {key}. It takes {keys}.")
            raise BadSource(detail.format(key=quoted(key, 40), keys=", ".join(known)))
        if not isinstance(value, str) or "\0" in value:
            raise BadSource(_("In bot.toml, {key} must be text in quotes.").format(key=key))
    manifest = Manifest(**{key: value.strip() for key, value in values.items()})
    try:
        shlex.split(manifest.run)
    except ValueError:
        # Translators: "run" is a key of that file, and stays as it is.
        raise BadSource(_("In bot.toml, run has an unclosed quote.")) from None
    if manifest.run and manifest.main:
        # Translators: "run" and "main" are keys of that file, and stay as they are.
        raise BadSource(_("bot.toml takes either run or main, not both."))
    return manifest
