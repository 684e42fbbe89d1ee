"""How editors start the commands that we write, so that a probe can start them the same way."""

from typing import Literal, NamedTuple

Way = Literal[
    # The words themselves, with the editor's PATH or with that of the user's login shell.
    "direct", "login PATH",
    # A line in a shell, with the event on standard input. "user's shell" is $SHELL.
    "sh", "bash", "user's shell", "PowerShell", "Git Bash or PowerShell", "PowerShell or cmd", "cmd",
    # Cursor's transports, which build the event or its pipe into the line.
    "here-document", "PowerShell here-string", "PowerShell pipe",
    # Our own files.
    "plugin", "shell script", "PowerShell script",
]  # fmt: skip


class Launch(NamedTuple):
    way: Way
    # A line for a shell, the words of a command, or the text of a script. Never read from a repository.
    command: str | tuple[str, ...]


class Command(NamedTuple):
    """A server or a hook as it is shown to the user, and every way in which its editor may start it."""

    text: str
    launches: tuple[Launch, ...]


class Ways(NamedTuple):
    posix: tuple[Way, ...]
    windows: tuple[Way, ...]

    def launches(self, command: str | tuple[str, ...], *, windows: bool) -> tuple[Launch, ...]:
        return tuple(Launch(way, command) for way in (self.windows if windows else self.posix))


USUAL_SHELLS = Ways(posix=("bash",), windows=("PowerShell",))
NO_SHELL = Ways(posix=("direct",), windows=("direct",))
