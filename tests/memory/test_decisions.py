import pytest

from sg_ide.memory.decisions import DECISIONS_PATH, list_decisions, parse_decisions, record_decision

MEANINGS = {
    "dated list": ("# Decisions\n\nNewest last.\n\n- 2024-01-02: Use SQL\n", ["2024-01-02: Use SQL"]),
    "heading": ("## Rejected\n- Use Mongo\n", ["Rejected: Use Mongo"]),
    "nested headings": ("## Rejected\n### Storage\n- Use Mongo\n", ["Rejected: Storage: Use Mongo"]),
    "dated under a heading": ("## Rejected\n- 2024-01-02: Use Mongo\n", ["2024-01-02: Rejected: Use Mongo"]),
    "lead-in": ("We will not:\n- Use Mongo\n- Shard\n", ["We will not: Use Mongo", "We will not: Shard"]),
    "wrapped line": ("- Use anything but\nMongo\n", ["Use anything but Mongo"]),
    "nested bullets": (
        "- Never:\n  - shard\n  - cache\n\n  Until 2030.\n",
        ["Never: shard; cache Until 2030."],
    ),
    "paragraphs": ("# Decisions\n\nWe use SQL.\n\nWe never shard.\n", ["We use SQL.", "We never shard."]),
    "bare heading": ("# Decisions\n## Use SQL\n", ["Use SQL"]),
    "record": (
        "## 2024-01-02 Use Mongo\n### Status\nRejected\n\n- 2024-03-04: Use SQL\n",
        ["2024-01-02: Use Mongo: Status: Rejected", "2024-03-04: Use SQL"],
    ),
    "appended after a list": (
        "## Rejected\n- Use Mongo\n- 2024-03-04: Use SQL\n",
        ["Rejected: Use Mongo", "2024-03-04: Use SQL"],
    ),
}


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("case", MEANINGS)
def test_markdown_keeps_its_meaning(case, newline):
    text, expected = MEANINGS[case]
    assert [decision.dated_text for decision in parse_decisions(text.replace("\n", newline))] == expected


@pytest.mark.parametrize("case", MEANINGS)
def test_a_new_decision_takes_no_meaning_from_the_lines_above_it(repo, case):
    repo.write({DECISIONS_PATH: MEANINGS[case][0]})
    added = record_decision(repo.root, "Use queues")
    assert list_decisions(repo.root) == [*parse_decisions(MEANINGS[case][0]), added]
