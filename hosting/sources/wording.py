def quoted(name: str, most: int = 80) -> str:
    """An uploader's text, with its control characters spelt out, cut to `most` characters."""
    return repr(name)[:most]
