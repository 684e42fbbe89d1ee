"""Tell a rule from a description by its words. A mistake here costs a proposal, and never a meaning."""

import re

_VERBS = (
    "use|prefer|keep|run|write|follow|ensure|make|add|put|avoid|include|update|document|validate|verify|check|"
    "place|name|treat|wrap|pass|return|throw|raise|handle|log|store|define|declare|import|export|create|remove|"
    "delete|commit|test|format|call|ask|read|stick|favou?r|limit|split|mock|mark|prefix|leave|preserve|respect|"
    "match|maintain|reuse|extend|group|sort|annotate|explain|describe|mention|link|reference|provide|set|"
    "apply|fix|pin|bump|regenerate|rebase|squash|capitali[sz]e|indent|separate|minimi[sz]e|escape|saniti[sz]e|"
    "catch|propagate|assert|cover|co-?locate|extract|move|rely|stop|wait|confirm|reserve|choose|pick|be|let|"
    "fail|aim|adhere|target|register|implement|expose|inject|convert|represent|start|edit|push|replace"
)
# "Test files live in", "Log level: debug" and "Commit messages are" start with nouns.
_NOT_A_NOUN = (
    r"(?![:/(-]|\s+[-–—(=&]|\s+(?:data|helpers?|utilities)\b"
    r"|(?:\s+[\w-]+){0,2}(?::|\s+(?:is|are|has|have|lives?|uses?|runs)\b))"
)
_ORDER = re.compile(
    r"(?i)(?:(?:if|when|whenever|before|after|for|in|on|unless|while|to)\b[^,.]{3,120},\s*)?"
    r"(?:please |only |also )?"
    r"(?:(?P<firm>(?:always|never)(?! \w+[^e]ed\b)|do not|don['’]t|avoid|prefer|keep"
    r"|no(?![^.]*\b(?:needed|required|necessary)))\s"
    rf"|(?:{_VERBS}){_NOT_A_NOUN}\s)"
)
_DUTY = re.compile(
    r"(?i)(?<!\bif it )\b(?:must|should|shall|mustn['’]t|shouldn['’]t|"
    r"(?:is|are) (?:forbidden|prohibited|not allowed))\b"
    r"|(?:[.;:!,–—]| -)\s*(?:always|never|do not|don['’]t|avoid|prefer) (?!\w+(?:[^e]ed|[^su]s)\b)"
)
_BAN_ELSEWHERE = (
    r"\b(?:nie|niemals|verboten|nunca|jamás|prohibido|proibido|jamais|interdit\w*|vietato|nooit|nigdy|"
    r"никогда|нельзя|запрещ\w+)\b|禁止|不要|不得|严禁|しないこと|금지"
)
_DUTY_ELSEWHERE = re.compile(
    rf"(?i){_BAN_ELSEWHERE}|\b(?:immer|muss|müssen|siempre|deben?|sempre|deve|toujours|doit|doivent|altijd|"
    r"zawsze|всегда|долж[ен]\w+)\b|必须|务必|必ず|すること|반드시"
)
_BAN = re.compile(
    r"(?i)\b(?:never|do not|don['’]?ts?|avoid|forbidden|prohibited|banned|not to|not allowed|must not|"
    rf"anti-?patterns?)\b|❌|🚫|⛔|{_BAN_ELSEWHERE}"
)
_ORDERS_FOLLOW = re.compile(r"(?i)\W*(?:always|do|dos|do['’]s|must|ask first|you must)\W*$")
_TITLE_ELSEWHERE = re.compile(
    r"(?i)\b(?:regeln|konventionen|reglas|convenciones|regras|règles|regole|правила)\b|規約|ルール|规范|规则|규칙"
)
_LEANS_ON_NEIGHBOURS = re.compile(
    r"(?i)^(?:it|its|this|these|that|those|they|then|otherwise|instead|and|but|or|so|both|see|e\.g|example)\b"
    r"|^\w+ (?:it|one|them)\b|^read (?:the full|more)\b"
    r"|\b(?:above|below|the following|as follows|these steps|"
    r"this (?:file|document|section|guide|table|list|pattern))\b"
)
_LABEL = re.compile(r"\*\*[^*]{1,60}\*\*\s*[:–—-]?\s*|[\w /&-]{1,30}:\s+")
# "`src/api` - the handlers" or a link describes the project and asks for nothing.
_DESCRIPTION = re.compile(
    r"\**`[^`]+`\**(?: ?[:–—#(-]|$)|\[[^\]]*\]\([^)]*\)(?: ?[:–—-]|$)|\*\*[\w.@-]+/[\w./-]*\*\*"
)
# "Run the tests: `make test`" is one line of a table of commands or links.
_COMMAND = re.compile(
    r"\W*(?P<label>\w[^:]{2,60}):\**\s*(?:`[^`]+`|https?://\S+)(?:\s*\([^)]*\)|(?:,| or) `[^`]+`)*\.?$"
)
_OCCASION = re.compile(r"(?i)\b(?:before|after|when|always|never|must|use)\b")
_DESCRIBING_TITLE = re.compile(
    r"(?i)\b(?:overview|architecture|structure|layout|features|flow|stack|quick ?start|getting started|"
    r"set ?up|installation|troubleshooting|roadmap|todo|characteristics|references|"
    r"can|will|includes?|provides?|supports?|ensures|does|steps)\W*$"
)
_CONDITIONS_FOLLOW = re.compile(r"(?i)\b(?:when|if|unless|for)\W*$")
_QUALIFIES = re.compile(
    r"(?i)^(?:when|if|unless|for|in|on)\b|\b(?:these|following|below|only|not|no|wrong|bad|mistakes?)\b"
)
_OPEN_END = re.compile(r"(?i)(?:\b(?:not|never|avoid|do|these|this|following|things)\W*|:\**)$")
_MIN_WORDS = 3
_MAX_TITLE_WORDS = 4


def is_rule(text: str, under: str = "") -> bool:
    """Whether `text` gives an order or states a duty. `under` is its nearest heading or lead-in."""
    if _DESCRIPTION.match(text) or (text.isascii() and len(text.split()) < _MIN_WORDS and not is_ban(text)):
        return False
    if (command := _COMMAND.match(text)) and not (_OCCASION.search(command["label"]) or is_ban(text)):
        return False
    label = _LABEL.match(text)
    starts = (_bare(text), _bare(text[label.end() :]) if label else "")
    orders = filter(None, map(_ORDER.match, starts))
    # In a list of features or steps, a verb tells what something does.
    return any(order["firm"] or not _DESCRIBING_TITLE.search(under) for order in orders) or states_duty(text)


def awaits_conditions(lead_in: str) -> bool:
    """`Use it only when:`, whose bullets are parts of one rule."""
    return bool(_CONDITIONS_FOLLOW.search(lead_in))


def may_qualify(remark: str) -> bool:
    """Whether a paragraph with no colon may change what the bullets after it mean."""
    is_english = bool(re.search(r"(?i)\b(?:the|is|are|to)\b", remark))
    return is_ban(remark) or not is_english or bool(_QUALIFIES.search(remark))


def states_duty(text: str) -> bool:
    bare = _bare(text)
    return bool(_DUTY.search(bare) or _DUTY_ELSEWHERE.search(bare))


def is_ban(text: str) -> bool:
    return bool(_BAN.search(text))


def announces_rules(title: str) -> bool:
    """Whether the bullets under this heading or lead-in are rules, however they are worded."""
    # "Do not import CSS in components" is a rule itself, and its bullets may only explain it.
    is_open_ban = is_ban(title) and (len(title.split()) <= _MAX_TITLE_WORDS or bool(_OPEN_END.search(title)))
    return is_open_ban or any(
        (_ORDERS_FOLLOW.match(title), _DUTY_ELSEWHERE.search(title), _TITLE_ELSEWHERE.search(title))
    )


def stands_alone(text: str) -> bool:
    return not _LEANS_ON_NEIGHBOURS.search(_bare(text))


def _bare(text: str) -> str:
    """Without emphasis and leading symbols, and with code as one word, since code's words order nothing."""
    return re.sub(r"^\W+", "", re.sub(r"`[^`]*`", "X", text).replace("*", ""))
