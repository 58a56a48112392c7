"""The name by which outsiders know a junior, unless their club has chosen another.

It is made from the account's id alone, so it says nothing about the child. It is not stored, and
published results carry it: never add, remove or reorder a word.
"""

_COLOURS = (
    *("Amber", "Azure", "Bronze", "Cobalt", "Copper", "Coral", "Crimson", "Emerald", "Golden"),
    *("Indigo", "Jade", "Lilac", "Lime", "Mint", "Navy", "Ochre", "Olive", "Orange", "Purple"),
    *("Ruby", "Russet", "Saffron", "Sage", "Scarlet", "Silver", "Teal", "Topaz", "Turquoise"),
    *("Violet",),
)
_ANIMALS = (
    *("Badger", "Beaver", "Bison", "Cheetah", "Condor", "Crane", "Dolphin", "Eagle", "Falcon"),
    *("Finch", "Fox", "Gazelle", "Gecko", "Hare", "Hawk", "Hedgehog", "Heron", "Ibex", "Jaguar"),
    *("Kestrel", "Kingfisher", "Koala", "Lark", "Lemur", "Leopard", "Lion", "Lynx", "Marten"),
    *("Meerkat", "Ocelot", "Orca", "Osprey", "Otter", "Owl", "Panda", "Penguin", "Puffin"),
    *("Raven", "Swift", "Tiger", "Wren"),
)


def alias_of(player_id: int, chosen: str = "") -> str:
    """`Amber Otter`, or on a large site `Amber Otter 2`. No two accounts get the same."""
    if chosen:
        return chosen
    # The lists' lengths have no common factor, so every pair comes up once in each lap.
    lap = player_id // (len(_COLOURS) * len(_ANIMALS))
    words = f"{_COLOURS[player_id % len(_COLOURS)]} {_ANIMALS[player_id % len(_ANIMALS)]}"
    return f"{words} {lap + 1}" if lap else words
