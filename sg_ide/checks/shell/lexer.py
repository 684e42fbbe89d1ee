"""Split a command line into simple commands, with their quotes removed. Nothing is expanded or run."""

from typing import NamedTuple

from sg_ide.errors import SgError

MAX_STEPS = 200_000
"""Characters outside here-documents and single quotes."""
MAX_NESTING = 20

_WORD_ENDS = " \t\r\n;&|()<>"
_REDIRECTS = ("<<<", "<<-", "&>>", "<<", ">>", "&>", ">&", "<&", ">|", "<>", "<", ">")


class SimpleCommand(NamedTuple):
    words: list[str]
    redirects: list[tuple[str, str]]
    """Each operator with its word. A here-document's is `<<`, with its body."""
    depth: int
    """How many subshells it is in. A `cd` ends with its subshell."""


def split_commands(line: str, escape: str = "\\") -> list[SimpleCommand]:
    """Those in substitutions come before the command that holds them. PowerShell's `escape` is a backtick."""
    lexer = _Lexer(line, escape)
    lexer.read_list("", 0)
    return lexer.commands


class _Lexer:
    def __init__(self, line: str, escape: str) -> None:
        self.commands: list[SimpleCommand] = []
        self._line, self._escape = line, escape
        self._at = self._steps = 0
        # For each here-document that starts on the next line: its end mark, whether that was quoted, and
        # the redirects that get its body.
        self._documents: list[tuple[str, bool, list[tuple[str, str]]]] = []

    def read_list(self, closing: str, depth: int) -> None:
        if depth > MAX_NESTING:
            raise SgError(f"The command is nested more than {MAX_NESTING} deep.")
        command = SimpleCommand([], [], depth)
        while (character := self._peek()) not in ("", closing):
            if character in " \t\r":
                self._at += 1
            elif self._line.startswith((self._escape + "\n", self._escape + "\r\n"), self._at):
                self._read_to("\n")
            elif character == "#":
                end = self._line.find("\n", self._at)
                self._at = len(self._line) if end < 0 else end
            elif character in "<>" or self._line.startswith("&>", self._at):
                self._read_redirect(command, closing)
            elif character in _WORD_ENDS:
                self._at += 1
                command = self._finish(command)
                if character == "(":
                    self.read_list(")", depth + 1)
                elif character == "\n":
                    self._read_documents(depth)
            else:
                word = self._read_word(closing, depth)
                # The digit in `2>` belongs to the redirect.
                if not (word.isdigit() and self._peek() in ("<", ">")):
                    command.words.append(word)
        self._at += 1
        self._finish(command)

    def _peek(self) -> str:
        self._steps += 1
        if self._steps > MAX_STEPS:
            raise SgError(f"The command is longer than the limit of about {MAX_STEPS:,} characters.")
        return self._line[self._at : self._at + 1]

    def _finish(self, command: SimpleCommand) -> SimpleCommand:
        if (
            command.words
            or command.redirects
            or any(each[2] is command.redirects for each in self._documents)
        ):
            self.commands.append(command)
        return SimpleCommand([], [], command.depth)

    def _read_to(self, mark: str) -> str:
        end = self._line.find(mark, self._at)
        end = len(self._line) if end < 0 else end
        text, self._at = self._line[self._at : end], end + len(mark)
        return text

    def _read_word(self, closing: str, depth: int) -> str:
        parts = []
        while (character := self._peek()) not in ("", closing) and character not in _WORD_ENDS:
            if character == "'":
                self._at += 1
                parts.append(self._read_to("'"))
            elif character == '"':
                self._at += 1
                parts.append(self._read_quoted('"', depth))
            elif self._line.startswith("$'", self._at):
                self._at += 2
                parts.append(self._read_quoted("'", depth))
            else:
                parts.append(self._read_piece(depth, is_quoted=False))
        return "".join(parts)

    def _read_quoted(self, quote: str, depth: int) -> str:
        parts = []
        while (character := self._peek()) not in ("", quote):
            if quote == "'" and character != self._escape:
                self._at += 1
                parts.append(character)
            else:
                parts.append(self._read_piece(depth, is_quoted=True))
        self._at += 1
        return "".join(parts)

    def _read_piece(self, depth: int, *, is_quoted: bool) -> str:
        """One character, escape or substitution. What a substitution prints is unknown: it reads `$()`."""
        character, following = self._line[self._at], self._line[self._at + 1 : self._at + 2]
        self._at += 1
        if character == self._escape:
            self._at += 1
            is_kept = is_quoted and following not in "$`\"'\\\n"
            return character * is_kept + following.replace("\n", "")
        if self._line.startswith("$((", self._at - 1):
            return character + self._read_to("))") + "))"
        if character == "`" or character + following == "$(":
            self._at += character == "$"
            self.read_list(")" if character == "$" else "`", depth + 1)
            return "$()"
        return character

    def _read_redirect(self, command: SimpleCommand, closing: str) -> None:
        operator = next(each for each in _REDIRECTS if self._line.startswith(each, self._at))
        self._at += len(operator)
        if self._peek() == "(":
            self._at += 1
            self.read_list(")", command.depth + 1)
            return
        while self._peek() in (" ", "\t"):
            self._at += 1
        start = self._at
        word = self._read_word(closing, command.depth)
        if operator in ("<<", "<<-"):
            self._documents.append((word, self._line[start : self._at] != word, command.redirects))
        else:
            command.redirects.append((operator, word))

    def _read_documents(self, depth: int) -> None:
        documents, self._documents = self._documents, []
        for mark, is_literal, redirects in documents:
            lines = []
            while self._at < len(self._line) and (line := self._read_to("\n")).strip() != mark:
                lines.append(line)
            body = "\n".join(lines)
            redirects.append(("<<", body))
            if not is_literal and ("$(" in body or "`" in body):
                outer = self._line, self._at
                self._line, self._at = body, 0
                self._read_quoted("", depth)
                self._line, self._at = outer
