import pytest
from hypothesis import given
from hypothesis import strategies as st

from bench.classify import outcomes, read_prompts
from sg_ide.context.classify import KINDS, classify
from sg_ide.context.classify.prose import fold
from sg_ide.context.classify.vocabulary import lexicon

TRACEBACK = 'Traceback (most recent call last):\n  File "a.py", line 3, in f\n    g()\nKeyError: 1'
SCENARIOS = {
    "design as a product noun": ("add a checkbox to the design page", "general"),
    "review as a product noun": ("rename the review model", "general"),
    "an error as the feature": ("show an error message when the upload fails", "general"),
    "a product noun in Chinese": ("在设计页面添加一个复选框", "general"),
    "a symptom with no word like bug": ("the invoice lists each item twice", "debug"),
    "a subject that could be a verb": ("export button does nothing", "debug"),
    "a failing test": ("the checkout tests are failing", "debug"),
    "a bare traceback": (TRACEBACK, "debug"),
    "a task after thanks": ("thanks, now fix the date parsing", "debug"),
    "why it crashes": ("why does the worker crash?", "debug"),
    "why it was chosen": ("why did we choose Redis?", "decision"),
    "why it is there": ("why is this needed?", "explain"),
    "a test about a crash": ("add a test that the parser doesn't crash", "test"),
    "a question about tests": ("where are the tests for the router?", "explain"),
    "a look at a change": ("can you look over my diff", "review"),
    "a split across modules": ("split the backend into separate services", "architecture"),
    "a local refactoring": ("refactor this function to return early", "general"),
    "thanks for past work": ("thanks for the review!", "chat"),
    "an opinion with no subject in the code": ("what do you think about static typing?", "chat"),
    "a symptom in German": ("der Upload funktioniert nicht", "debug"),
    "a verb that comes last": ("このモジュールのテストを書いて", "test"),
    "thanks in Russian": ("спасибо!", "chat"),
}


@pytest.mark.parametrize(("prompt", "kind"), SCENARIOS.values(), ids=SCENARIOS)
def test_kind(prompt, kind):
    assert classify(prompt).kind == kind


@pytest.mark.parametrize(
    "prompt",
    [
        "thanks for parse_args",
        "what do you think about the cache layer?",
        "hello, pagination please",
        "ok now the footer",
        "great, revert",
        "the welcome banner greets everyone as admin",
        "გამარჯობა დაამატე ღილაკი",
        "ongeza kitufe",
        f"thanks!\n{TRACEBACK}",
    ],
)
def test_possible_work_is_never_chat(prompt):
    assert classify(prompt).kind != "chat"


@pytest.mark.parametrize(
    "prompt", ["now do the same for refunds", "still failing", "add a test for that", "sigue sin funcionar"]
)
def test_a_prompt_that_leans_on_the_conversation_is_a_follow_up(prompt):
    assert classify(prompt).follow_up


@pytest.mark.parametrize("prompt", ["load the config file and validate it", "explain parse_args", "thanks"])
def test_a_prompt_that_stands_alone_is_no_follow_up(prompt):
    assert not classify(prompt).follow_up


def test_evidence_quotes_the_deciding_words():
    assert 'says "crashes"' in classify("the importer crashes on empty files").evidence


@pytest.mark.parametrize("restyle", [str.upper, "\ufeff{}\r\n".format, lambda text: text.replace("'", "’")])
def test_case_marks_and_curly_quotes_change_nothing(restyle):
    prompt = "the modal doesn't close"
    assert classify(restyle(prompt)) == classify(prompt)


def test_words_in_pasted_code_are_not_the_request():
    assert classify("explain this\n```\n# fix the broken tests\nreview()\n```").kind == "explain"


def test_only_the_ends_of_a_huge_paste_are_read():
    filler = "    total = total + step(row)\n" * 4000
    assert classify(f"{filler}review my changes\n{filler}write tests for this").kind == "test"


@given(st.text())
def test_any_text_gets_a_kind_and_evidence(prompt):
    found = classify(prompt)
    assert found.kind in KINDS
    assert 1 <= len(found.evidence) <= 3


@pytest.mark.parametrize("name", ["english", "latin", "alphabets", "unspaced"])
def test_lexicon_phrases_are_folded_or_they_could_never_match(name):
    phrases = [phrase.rstrip("*") for phrase in lexicon(name) if not phrase.isupper()]
    assert [phrase for phrase in phrases if " ".join(fold(phrase)) != phrase] == []


def test_the_shipped_weights_still_fit_the_development_prompts():
    results = outcomes("development")
    assert sum(result.guess == result.kind for result in results) >= 0.97 * len(results)
    assert [result for result in results if result.guess == "chat" != result.kind] == []


def test_held_out_prompts_are_not_in_the_development_set():
    seen = {row["prompt"].lower() for row in read_prompts("development")}
    assert [row for row in read_prompts("held_out") if row["prompt"].lower() in seen] == []


def test_held_out_accuracy_is_at_least_85_percent():
    results = outcomes("held_out")
    assert len(results) >= 300
    assert sum(result.guess == result.kind for result in results) >= 0.85 * len(results)
