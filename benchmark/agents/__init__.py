"""The agent loop, model providers, baselines and the model judge. No provider's SDK is imported until it is used."""

from benchmark.agents.baselines import BASELINES, Baseline, PlannedCall, Reference, reference_plan
from benchmark.agents.errors import BadKey, ContextOverflow, GaveUp, ModelError, Rejected
from benchmark.agents.forking import call_by_hand, cut, prompt_at
from benchmark.agents.loop import drive
from benchmark.agents.plug_ins import load_plug_in, plug_in_names
from benchmark.agents.prompt import Call, Model, Move, News, Prompt

__all__ = [
    "BASELINES",
    "BadKey",
    "Baseline",
    "Call",
    "ContextOverflow",
    "GaveUp",
    "Model",
    "ModelError",
    "Move",
    "News",
    "PlannedCall",
    "Prompt",
    "Reference",
    "Rejected",
    "call_by_hand",
    "cut",
    "drive",
    "load_plug_in",
    "plug_in_names",
    "prompt_at",
    "reference_plan",
]
