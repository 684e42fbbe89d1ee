"""Say how many there are."""


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def part_of(shown: int, total: int) -> str:
    return f"{shown:,} of {total:,}"


def heading(title: str, shown: int, total: int) -> str:
    """The line above a list, which says so if the list is cut."""
    return f"{title} ({part_of(shown, total)}):" if shown < total else f"{title}:"
