"""A secret that a sentence gives away, as in "my password is ..."."""

import re

from sg_ide.masking.basics import Span
from sg_ide.masking.mention import Mention
from sg_ide.masking.names import OWNERS
from sg_ide.masking.values import MIXED, RANDOM, WORD

_LINK = (
    r"(?i:(?: (?:for|of|on|to)(?: [\w@.'-]{1,40}){1,3}?)?"
    r"(:| is| was|'s| to| should be| \|(?= \S{1,99} \|))(?: now| set to| still)?:?\s{1,4}| )"
)
# How the words end that describe a password: rejected, missing, incorrect, too long.
_STATES = (
    *("ed", "ing", "ble", "ly", "ect", "ong", "ort", "lid", "ure", "ent", "text", "weak", "blank", "fine"),
    *(
        "same",
        "right",
        "there",
        "here",
        "gone",
        "lost",
        "stale",
        "safe",
        "public",
        "known",
        "unique",
        "random",
    ),
)
_TERM = r"\d{1,4}-?[a-z]{1,12}$|[A-Z]{2,9}-?\d{1,4}$|#\d|.{0,99}[()\[\]`]|(?:argon|utf|sha|base)-?\d"


def told_secrets(mention: Mention) -> list[Span]:
    link = mention.match(_LINK, mention.end)
    word = link and mention.match(r"\S{1,8000}", link.end())
    if not link or not word:
        return []
    value = word[0].lstrip("\"'`“*(")
    at = word.end() - len(value)
    value = value.rstrip(".,;:?)").rstrip("\"'`”*")
    opens_a_phrase = word[0][0] in "\"'“" and word[0][-1].isalpha()
    if value.lower().endswith(_STATES) and (value.isalpha() or "-" in value) and not opens_a_phrase:
        return []
    is_told = (link[1] or "").lower() in (" is", " was", "'s") and mention.setting == "prose"
    if is_told and mention.kind == "password":
        if word[0][0] in "\"'“":
            return mention.secret_in(mention.string_at(word.start()), WORD)
        ends_clause = word[0][-1] in ".,;" or mention.match(r"\r?\n|$| (?:and|but|so) ", word.end())
        is_owned = not OWNERS.isdisjoint(mention.before.lower().split()[-3:])
        if value.isdigit() or (is_owned and ends_clause):
            return mention.secret_between(at, at + len(value), WORD)
    if re.match(_TERM, value) and not (is_told and mention.kind == "password" and value[0].isupper()):
        return []
    is_joined = any(mark in value for mark in "_/.") or value.count("-") > 1
    is_name = is_joined and not re.search(r"\d[a-z]{1,9}\d", value)
    if mention.kind == "password":
        is_likely = is_told or (not is_name and (link[1] or mention.name.lower().endswith("password")))
        return mention.secret_between(at, at + len(value), MIXED if is_likely else RANDOM)
    is_likely = is_told and sum(map(str.isdigit, value)) >= 4
    return mention.secret_between(at, at + len(value), WORD if is_likely else RANDOM)
