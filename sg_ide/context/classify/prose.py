"""Separates what the user wrote from what they pasted, and cuts it into clauses of folded words."""

from sg_ide.records import NamedTuple

# The request is at the start or the end of a long prompt, so only those are read.
_RAW_EDGE = 2000
_PROSE_HEAD = 400
_PROSE_TAIL = 200

# Stand-ins for words that are not prose. Folded text is lower case, so they cannot be typed.
CODE = "CODE"
TEST_CODE = "TESTCODE"
QUOTE = "QUOTE"
_QUOTED_CODE = "quoted_code"

_FAILURE_MARKS = (
    *("Traceback (most", "Error:", "Exception:", "Exception in", "Error at", "Warning:", "Caused by:"),
    *("panic:", "panicked at", "error:", "error[", "error TS", "error CS", "fatal:", "undefined reference"),
    *("ERROR", "FATAL", "FAIL", "ERR!", "Segmentation fault", "Uncaught ", "Unhandled ", "Error)"),
)
_CODE_STARTS = (
    "    ",
    "\t",
    ">>>",
    "$ ",
    "@@",
    "diff --git",
    "def ",
    "func ",
    "#include",
    "at ",
    "E  ",
    "FAIL",
)
_CODE_ENDS = ("{", "}", ");")
_CONTRACTIONS = frozenset(("t", "s", "m", "ve", "ll", "d"))
_NOT_CODE = frozenset(("e.g", "i.e", "a/b", "and/or", "github", "javascript", "typescript", "ios", "macos"))
_PRODUCT_ENDINGS = ("QL", "DB", "JS", "MQ", "RPC", "API")

_ACCENTS = {
    "a": "àáâãäåąăạảấầẩẫậắằẳẵặ",
    "c": "çćč",
    "d": "ďđ",
    "e": "èéêëęěẹẻẽếềểễệ",
    "g": "ğ",
    "i": "ìíîïıịỉĩ",
    "l": "ł",
    "n": "ñńň",
    "o": "òóôõöơọỏốồổỗộớờởỡợ",
    "oe": "œ",
    "r": "ř",
    "s": "śšş",
    "ss": "ß",
    "u": "ùúûüůưụủũứừửữự",
    "y": "ýỳỷỹ",
    "z": "źżž",
    "е": "ё",
    "'": "’‘´",
    '"': "“”„«»「」",
    " ": "¿¡\ufeff\u200b",
    "? ": "？؟",
    ". ": "。！।",
    ", ": "，、；：،",
}
_PLAIN = {ord(letter): plain for plain, letters in _ACCENTS.items() for letter in letters}
_PUNCTUATION = "\"'*#()[]<>.,:;!?-—–…~_|（）"
_SEPARATORS = dict.fromkeys(map(ord, _PUNCTUATION + "/+=&%@"), " ")


class Clause(NamedTuple):
    words: list[str]
    asks: bool


class Prose(NamedTuple):
    clauses: list[Clause]
    has_paste: bool
    has_failure: bool


def read_prose(prompt: str) -> Prose:
    written: list[str] = []
    pasted: list[str] = []
    edges = [prompt] if len(prompt) <= 2 * _RAW_EDGE else [prompt[:_RAW_EDGE], _last_lines(prompt)]
    for edge in edges:
        fenced = False
        for line in edge.strip("\ufeff \t\r\n").splitlines():
            fenced ^= line.count("```") % 2 == 1
            if "```" in line:
                written.append(line.partition("```")[0])
            (pasted if fenced or "```" in line or _is_pasted(line) else written).append(line)
    text = "\n".join(filter(None, written))
    has_failure = any(map(_reports_failure, [*pasted, text]))
    text = _ends(text)
    clauses = [clause for line in text.splitlines() for clause in _clauses(line)]
    return Prose(clauses, bool(pasted), has_failure)


def fold(text: str) -> list[str]:
    """The words of a text in lower case, without accents or punctuation."""
    stem, apostrophe, ending = text.lower().translate(_PLAIN).rpartition("'")
    joined = stem + ending if ending.rstrip(_PUNCTUATION) in _CONTRACTIONS else stem + apostrophe + ending
    return joined.translate(_SEPARATORS).split()


def is_unspaced(letter: str) -> bool:
    """Whether a letter is Chinese, Japanese, Korean or Thai, where spaces do not mark the words."""
    return "\u3040" <= letter <= "\ud7af" or "\u0e00" <= letter <= "\u0e7f"


def _ends(text: str) -> str:
    # Counted in bytes, because a Chinese character says about as much as three letters.
    data = text.encode(errors="replace")
    if len(data) > _PROSE_HEAD + _PROSE_TAIL:
        data = data[:_PROSE_HEAD] + b"\n" + data[-_PROSE_TAIL:]
    return data.decode(errors="ignore")


def _last_lines(prompt: str) -> str:
    tail = prompt[-_RAW_EDGE:]
    # An odd count means that the cut fell inside a fence.
    return "```\n" + tail if tail.count("```") % 2 else tail


def _is_pasted(line: str) -> bool:
    if line.startswith(_CODE_STARTS):
        return not line.startswith("at ") or "(" in line
    is_log = line.lstrip("[")[:4].isdigit() and ":" in line
    is_call = line.startswith(("  ", "Traceback (")) and "(" in line
    return is_log or is_call or line.rstrip().endswith(_CODE_ENDS)


def _reports_failure(text: str) -> bool:
    if text.lstrip().startswith(("except ", "class ", "raise ", "catch ")):
        return False
    return any(mark in text for mark in _FAILURE_MARKS)


def _clauses(line: str) -> list[Clause]:
    if not line.isascii():
        line = _space_scripts(line.translate(_PLAIN))
    line = _replace_spans(_replace_spans(line, "`", _QUOTED_CODE), '"', QUOTE)
    clauses = []
    words: list[str] = []
    for token in line.split():
        words += _words(token)
        if token[-1] in ".,:;!?" or token in ("-", "--", "—", "–"):
            clauses.append(Clause(words, "?" in token))
            words = []
    return [clause for clause in (*clauses, Clause(words, False)) if clause.words]


def _space_scripts(line: str) -> str:
    """Puts a space wherever unspaced text meets anything else."""
    letters = []
    previous = False
    for letter in line:
        current = is_unspaced(letter)
        letters.append(letter if current == previous else " " + letter)
        previous = current
    return "".join(letters)


def _replace_spans(line: str, mark: str, stand_in: str) -> str:
    parts = line.split(mark)
    if len(parts) % 2 == 0 or not "".join(parts[::2]).strip():
        return line
    return f" {stand_in} ".join(parts[::2])


def _words(token: str) -> list[str]:
    if token.isascii() and token.isalpha() and token[1:].islower():
        return [token.lower()]
    bare = token.strip(_PUNCTUATION)
    if bare == QUOTE:
        return [QUOTE]
    if "()" not in token and not _is_code(bare):
        return fold(token)
    if bare.endswith(("Error", "Exception")):
        return ["exception"]
    pieces = bare.translate(_SEPARATORS).split()
    is_test = bare.endswith(("Test", "Tests")) or not {"test", "tests", "spec"}.isdisjoint(pieces)
    return [TEST_CODE if is_test else CODE]


def _is_code(word: str) -> bool:
    if word.lower() in _NOT_CODE or not word.isascii() or word.replace(".", "").isdigit():
        return False
    if any(mark in word for mark in "_/.(=`") and ".." not in word:
        return True
    if word.endswith(_PRODUCT_ENDINGS):
        return False
    return word[1:] != word[1:].lower() and word[:-1] != word[:-1].upper()
