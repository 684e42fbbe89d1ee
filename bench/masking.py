"""Count what masking changes in git repositories, and how many planted secrets it misses."""

import argparse
import random
import re
import runpy
import string
import subprocess
import time
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

from sg_ide.index import exclusions
from sg_ide.index.parsing.languages import language_of
from sg_ide.index.source import decode_source
from sg_ide.masking import mask_secrets

Masker = Callable[[str, str], str]

NAMES = ("password", "db_password", "smtpPassword", "client_secret", "API_KEY", "AUTH_TOKEN", "DB_PASS")
FORMS = {
    ".yml .yaml": ("{n}: {v}", '{n}: "{v}"', "- {n}={v}", "- name: {n}\n  value: {v}", "{n}: |\n  {v}"),
    ".properties .ini .cfg .conf": ("{n}={v}", "{n} = {v}", "url=jdbc:mysql://db/shop?user=app&password={v}"),
    ".json": ('"{n}": "{v}",', '"db": "Server=db;User Id=app;Password={v};",'),
    ".xml": ("<{n}>{v}</{n}>", '<db {n}="{v}"/>', '<add key="{n}" value="{v}"/>'),
    ".sh": ("export {n}={v}", "mysql -u app -p{v} shop", "curl -u app:{v} localhost"),
    ".py .js .ts .rb .php .java .cs .go .toml": ('{n} = "{v}"', 'url = "postgres://app:{v}@db/shop"'),
    ".md": ("```yaml\n{n}: {v}\n```", "The password is {v}."),
}
PLANTS_PER_FORM = 5
# Much wider than the product's rules: any literal after such a name. Misses are looked for among these.
SUSPECT = re.compile(
    r"""(?i)(?:pass(?:word|wd)?|pwd|secret|token|(?:api|access|secret|private)[_-]?key)["']?"""
    r"""(?:\s*[:=]>?\s*["'][^\s"'${<]{4,}["']|>[^\s<${]{4,}</|(?:: |=)[\w!@#%+/-]{4,}\s*$)|://[^\s/:]+:[^\s/@]+@"""
)


def indexed_files(repository: Path) -> Iterator[tuple[str, str]]:
    """The paths and texts at HEAD that the index would take."""
    git = ["git", "-C", str(repository)]
    listing = subprocess.check_output([*git, "ls-tree", "-rz", "HEAD"]).decode(errors="replace")
    with subprocess.Popen(
        [*git, "cat-file", "--batch"], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as blobs:
        for row in filter(None, listing.split("\0")):
            fields, path = row.split("\t", 1)
            *folders, name = path.split("/")
            language = language_of(path)
            if not language or exclusions.file_name_reason(name):
                continue
            if any(exclusions.folder_name_reason(folder, ()) for folder in folders):
                continue
            blobs.stdin.write(f"{fields.split()[2]}\n".encode())
            blobs.stdin.flush()
            size = blobs.stdout.readline().split()[-1]
            if not size.isdigit():
                continue
            text = decode_source(blobs.stdout.read(int(size) + 1)[:-1])
            if not (
                exclusions.file_size_reason(int(size), path) or exclusions.file_content_reason(text, path)
            ):
                yield path, text


def group_of(path: str) -> str:
    return {"config": "config", "markdown": "prose", "text": "prose"}.get(language_of(path), "code")


def planted(files: list[tuple[str, str]], seed: str) -> Iterator[tuple[str, str, str, str]]:
    """A style of secret, the secret, and a real file's path and text with it on a line of its own."""
    chance = random.Random(seed)
    for endings, forms in FORMS.items():
        hosts = [file for file in files if file[0].endswith(tuple(endings.split()))]
        for form in forms * PLANTS_PER_FORM if hosts else ():
            word = "".join(chance.choice("bdgklmnrvz") + chance.choice("aiou") for _ in range(4))
            values = {
                "random": "".join(chance.choices(string.ascii_letters + string.digits, k=20)),
                "word and digits": f"{word.title()}{chance.randrange(10, 2030)}{chance.choice(['', '!'])}",
                "word": word,
            }
            for style, value in values.items():
                path, text = chance.choice(hosts)
                lines = text.split("\n")
                lines.insert(chance.randrange(len(lines)), form.format(n=chance.choice(NAMES), v=value))
                yield style, value, path, "\n".join(lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repositories", nargs="+", type=Path)
    parser.add_argument("--released", help="measure this copy of the released masking.py instead")
    parser.add_argument("--show", action="store_true", help="print each line that is changed, for labelling")
    parser.add_argument(
        "--suspects", action="store_true", help="print unchanged lines that may hold a secret"
    )
    args = parser.parse_args()
    mask: Masker = mask_secrets
    if args.released:
        released = runpy.run_path(args.released)["mask_secrets"]
        mask = lambda text, _path: released(text)  # noqa: E731
    lines, changed, plants, missed, seconds = Counter(), Counter(), Counter(), Counter(), 0.0
    for repository in args.repositories:
        files = list(indexed_files(repository))
        for path, text in files:
            started = time.process_time()
            masked = mask(text, path)
            seconds += time.process_time() - started
            lines[group_of(path)] += text.count("\n")
            for number, (old, new) in enumerate(zip(text.split("\n"), masked.split("\n"), strict=True), 1):
                changed[group_of(path)] += old != new
                if args.show and old != new:
                    print(f"{group_of(path)} {path}:{number}: {old.strip()[:200]}")
                if args.suspects and old == new and SUSPECT.search(old[:1_000]):
                    print(f"kept {group_of(path)} {path}:{number}: {old.strip()[:200]}")
        for style, value, path, text in planted(files, str(len(files))):
            plants[style] += 1
            missed[style] += value in mask(text, path)
    for group, count in lines.items():
        print(f"{group}: {changed[group]} of {count:,} lines changed")
    for style, count in plants.items():
        print(f"planted, {style}: {missed[style]} of {count} missed")
    print(f"masking took {seconds:.2f} s")


if __name__ == "__main__":
    main()
