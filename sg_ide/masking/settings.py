"""What sort of text a name stands in, which decides how readily its value is masked."""

import re
from bisect import bisect_right

from sg_ide.masking.basics import word_set

_EXTENSIONS = {
    # A value needs no quotes, and runs to the end of its line.
    "config": "yaml yml ini cfg conf cnf properties toml env dotenv editorconfig",
    # A value needs no quotes, and ends at a space.
    "shell": "sh bash zsh fish shell console bat cmd mk dockerfile containerfile makefile procfile justfile",
    # A literal is as suspect as in config, but a bare word is an expression.
    "data": "json jsonc json5 xml config plist csproj fsproj props targets tf hcl nix gradle sql ps1",
    "prose": "md markdown mdx mdc rst txt text adoc asciidoc rdoc org readme changelog",
}
_SETTINGS = {word: setting for setting, words in _EXTENSIONS.items() for word in words.split()}
_TEMPLATES = ("j2", "jinja", "jinja2", "erb", "tmpl", "tpl")
_TRANSLATIONS = word_set("locale locales i18n l10n lang langs languages translations messages")
_SETTINGS_NAMES = ("application", "appsettings", "config", "compose", "docker", "values", "database")
_LOCALE = r"strings|(?:en|de|fr|es|it|pt|nl|pl|ru|tr|sv|ja|ko|zh)(?:[-_][a-z]{2,4})?"
_FENCE = r"(?m)^[ \t>]{0,12}(?:```|~~~)[`~]{0,9} ?(\w{0,20})"


class Settings:
    """The setting of each place in a text. In prose, a fenced block has that of its language."""

    def __init__(self, text: str, path: str) -> None:
        self._starts, self._settings = [0], [setting_of(path)]
        if self._settings == ["prose"] and ("```" in text or "~~~" in text):
            for number, fence in enumerate(re.finditer(_FENCE, text)):
                self._starts.append(fence.end())
                self._settings.append("prose" if number % 2 else setting_of(fence[1]))

    def at(self, position: int) -> str:
        return self._settings[bisect_right(self._starts, position) - 1]


def setting_of(path: str) -> str:
    *folders, name = path.lower().replace("\\", "/").split("/")
    parts = name.split(".")
    if len(parts) > 1 and parts[-1] in _TEMPLATES:
        parts.pop()
    setting = _SETTINGS.get(parts[-1], "code") if name else "prose"
    is_named_for_a_language = len(parts) > 1 and re.fullmatch(_LOCALE, parts[-2]) and setting != "code"
    # A service may be called "messages" too.
    folders = [] if name.startswith(_SETTINGS_NAMES) else folders
    if is_named_for_a_language or not _TRANSLATIONS.isdisjoint([*folders, parts[0].partition("_")[0]]):
        return "translation" if setting != "prose" else setting
    return "shell" if parts[0] in ("dockerfile", "makefile") else setting
