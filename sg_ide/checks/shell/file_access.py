"""The files that well-known programs and redirects read and write. Any other program is taken on trust."""

from sg_ide.checks.shell.programs import Invocation

_READERS = """
    . base64 bat cat cmp column cut diff gc get-content head hexdump less more nl od paste rev sort source
    strings tac tail uniq xxd zcat
"""
# Their first operand is a pattern or a script, unless an option gives that.
_SCRIPTED = ("grep", "egrep", "fgrep", "rg", "ag", "sed", "awk", "gawk", "perl", "jq", "yq")
_WRITERS = "add-content mv out-file remove-item rm rmdir set-content shred tee touch truncate unlink"
_COPIERS = ("cp", "install", "rsync", "scp")
_STREAM_COPIES = (">&1", ">&2", ">&-")
_GIVE_SCRIPT = ("-e", "--regexp", "--expression")
_TAKE_A_VALUE = "-A -B -C -g -m -t --glob --include --exclude --exclude-dir --type"


def files_read(invocation: Invocation) -> list[str]:
    program, operands = invocation.program, _operands(invocation)
    redirected = [word for operator, word in invocation.redirects if operator in ("<", "<>")]
    if program in _COPIERS:
        return redirected + operands[:-1]
    if program == "git" and operands[:1] in (["show"], ["blame"], ["diff"]):
        return redirected + [word.rpartition(":")[2] for word in operands[1:]]
    if program == "dd":
        return redirected + [word[3:] for word in operands if word.startswith("if=")]
    return redirected + (operands if program in _SCRIPTED or program in _READERS.split() else [])


def files_written(invocation: Invocation) -> list[str]:
    program, operands = invocation.program, _operands(invocation)
    redirected = [
        word
        for operator, word in invocation.redirects
        if ">" in operator and operator + word[:1] not in _STREAM_COPIES
    ]
    if program in _COPIERS:
        return redirected + operands[1:][-1:]
    if program == "git" and operands[:1] in (["rm"], ["mv"]) and "--cached" not in invocation.arguments:
        return redirected + operands[1:]
    if program == "dd":
        return redirected + [word[3:] for word in operands if word.startswith("of=")]
    is_in_place = program in ("sed", "perl", "yq") and any(map(_edits_in_place, invocation.arguments))
    return redirected + (operands if is_in_place or program in _WRITERS.split() else [])


def _edits_in_place(word: str) -> bool:
    is_short = word[:1] == "-" != word[1:2] and word[1:].lstrip("0Eanprsuwz").startswith("i")
    return is_short or word.startswith(("--in-place", "--inplace"))


def _operands(invocation: Invocation) -> list[str]:
    is_scripted = lacks_script = invocation.program in _SCRIPTED
    operands = []
    words = filter(None, invocation.arguments)
    for word in words:
        if not word.startswith("-"):
            operands.append(word)
        elif is_scripted and (word in _GIVE_SCRIPT or word in _TAKE_A_VALUE.split()):
            next(words, "")
            lacks_script &= word not in _GIVE_SCRIPT
        elif word in ("-f", "--file", "--files"):
            lacks_script = False
    return operands[lacks_script:]
