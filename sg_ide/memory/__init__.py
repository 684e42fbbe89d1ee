"""Constraints, decisions, notes and the conversation log."""

CONSTRAINTS_PATH = ".sg/constraints.md"
CONFIRMATION = "Confirmed constraint: "
# How we know our own words in editors' files.
COPY_MARK = "Written by sg-ide from"
OUR_BLOCK = r"(?m)^[ \t]*<!-- sg-ide:begin -->(?:(?!<!-- sg-ide:begin -->)(?s:.))*?<!-- sg-ide:end -->"
