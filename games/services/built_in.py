def create_built_ins() -> None:
    pass
