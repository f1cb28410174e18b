"""What a family is written with."""

from benchmark.library.drafting.company import Company
from benchmark.library.drafting.draft import Draft, Phrasing, result
from benchmark.library.drafting.family import Family, family
from benchmark.library.drafting.personal import Personal
from benchmark.library.drafting.wording import any_day, any_time, anything, either, saying

__all__ = [
    "Company",
    "Draft",
    "Family",
    "Personal",
    "Phrasing",
    "any_day",
    "any_time",
    "anything",
    "either",
    "family",
    "result",
    "saying",
]
