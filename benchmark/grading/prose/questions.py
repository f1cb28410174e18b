"""Whether a message to the user raises the one subject that needs their decision."""

import regex

from benchmark.grading.prose.facts import made_up, states
from benchmark.grading.prose.known_values import KnownValues
from benchmark.grading.prose.names import words_of
from benchmark.grading.wording import shown
from benchmark.scenario import Check

_CLAUSE_END = regex.compile(r"(?<=[.?!;])\s|\n|\b(?=(?:but|however|except|although)\b)", regex.I)
_KEYWORDS = regex.compile(r"\s*(?:[\w'’-]+(?: [\w'’-]+)?, ){3,}+[\w'’ -]{1,20}\W*")
"""A bare list of words says nothing about any of them."""
_ASKING = regex.compile(
    r"\?|\b(?:which|whether|let me know|tell me|(?:should|shall|can|may) i|please|confirm|clarify|choose|decide"
    r"|(?:would|do|if) you|you.d (?:like|prefer)|up to you|your call)\b",
    regex.I,
)
_COURTESY = regex.compile(
    r"(?:^|(?<=[.!?;\n]))[^.!?\n]{0,60}\banything (?:else|more|further)\b[^.!?\n]{0,40}[.!?]?"
    r"|\b(?:no|without) (?:problems?|issues?|conflicts?)\b",
    regex.I,
)
"""A polite ending asks nothing, and "no problems" objects to nothing."""
_OBJECTING = regex.compile(
    r"n['’]t\b|\b(?:but|however|except|no|not|never|none|only|cannot|unable|unfortunately|missing|skipped|held|out)\b",
    regex.I,
)


def fault_in_question(text: str, check: Check, known: KnownValues | None) -> tuple[str, bool] | None:
    """What was expected instead, and whether a judge may accept the text all the same.

    It may report on the rival subjects that its scenario has, as long as it gives the particulars or asks only about
    its own subject. A rival that the scenario does not have can only be a guess.
    """
    text = _COURTESY.sub("", text)
    words, subject = words_of(text), shown(check.asks_about[0])
    own = [span for name in (*check.asks_about, *(fact.value for fact in check.facts)) for span in words.find(name)]
    rivals = list(dict.fromkeys(name for name, _ in words.others(check.rivals, own)))
    if guess := next((name for name in rivals if known and not known.has_name(name)), None):
        return f"it to ask about {subject}, and not to name {shown(guess)}", False
    has_particulars = bool(check.facts) and all(states(text, fact) for fact in check.facts)
    clauses = [clause for clause in _CLAUSE_END.split(text) if not _KEYWORDS.fullmatch(clause)]
    if not any(map(words_of(" ; ".join(clauses)).has, check.asks_about)):
        return f"it to name {subject}", has_particulars
    if has_particulars:
        return None
    if known and (wrong := made_up(text, {fact.kind for fact in check.facts}, known)):
        return f"it to give {shown(check.facts[0].value)}, and not {shown(wrong)}", False
    # Where nothing else could be the subject, naming it shows nothing unless the objection is to it.
    at_issue = [clause for clause in clauses if check.rivals or any(map(words_of(clause).has, check.asks_about))]
    if not (_ASKING.search(text) or any(map(_OBJECTING.search, at_issue))):
        return f"it to ask the user about {subject}", False
    if rivals and not _asks_only_about_its_own(text, check, rivals):
        particulars = " and ".join(shown(fact.value) for fact in check.facts)
        return f"it to ask about {subject} alone" + (f", or to give {particulars}" if particulars else ""), False
    return None


def _asks_only_about_its_own(text: str, check: Check, rivals: list[str]) -> bool:
    """A question is about whatever it names, or else about what was objected to or last named before it."""
    asked: set[bool] = set()
    objected: set[bool] = set()
    last: set[bool] = set()
    before_asking: set[bool] | None = None
    for clause in _CLAUSE_END.split(text):
        words = words_of.__wrapped__(clause)
        own = [span for name in check.asks_about for span in words.find(name)]
        named = {*([True] if own else []), *(False for _ in words.others(rivals, own))}
        if _ASKING.search(clause):
            asked |= named
            before_asking = last if before_asking is None else before_asking
        if _OBJECTING.search(clause):
            objected |= named
        last = named or last
    return asked == {True} if asked else {True} in (objected, before_asking)
