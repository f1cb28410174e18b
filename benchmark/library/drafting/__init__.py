"""What a family is written with."""

from benchmark.library.drafting.company import Company
from benchmark.library.drafting.draft import Draft, Phrasing, result
from benchmark.library.drafting.family import Family, family
from benchmark.library.drafting.personal import Personal
from benchmark.library.drafting.wording import anything, either, saying, titled

__all__ = [
    "Company",
    "Draft",
    "Family",
    "Personal",
    "Phrasing",
    "anything",
    "either",
    "family",
    "result",
    "saying",
    "titled",
]
