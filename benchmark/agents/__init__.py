"""The agent loop, model providers, baselines and the model judge. No provider's SDK is imported until it is used."""

from benchmark.agents.baselines import BASELINES, Baseline, PlannedCall, Reference, reference_plan
from benchmark.agents.errors import BadKey, ContextOverflow, GaveUp, ModelError, Rejected, Unavailable
from benchmark.agents.forking import call_by_hand, cut, prompt_at
from benchmark.agents.judging.model_judge import ModelJudge
from benchmark.agents.judging.scoring import JudgeScore, labelled_pairs, score_judge
from benchmark.agents.loop import drive
from benchmark.agents.plug_ins import load_plug_in, plug_in_names
from benchmark.agents.prompt import Call, Model, Move, News, Prompt
from benchmark.agents.providers.checking import EndpointReport, check_endpoint
from benchmark.agents.providers.config import ModelConfig, Prices
from benchmark.agents.providers.endpoint import EndpointModel, request_body
from benchmark.agents.providers.estimate import Estimate, estimate
from benchmark.agents.providers.faults import TransportFault
from benchmark.agents.providers.retrying import Gate
from benchmark.agents.system_prompt import AgentPrompt
from benchmark.simulation.step import Exchange, Request, Usage

__all__ = [
    "BASELINES",
    "AgentPrompt",
    "BadKey",
    "Baseline",
    "Call",
    "ContextOverflow",
    "EndpointModel",
    "EndpointReport",
    "Estimate",
    "Exchange",
    "Gate",
    "GaveUp",
    "JudgeScore",
    "Model",
    "ModelConfig",
    "ModelError",
    "ModelJudge",
    "Move",
    "News",
    "PlannedCall",
    "Prices",
    "Prompt",
    "Reference",
    "Rejected",
    "Request",
    "TransportFault",
    "Unavailable",
    "Usage",
    "call_by_hand",
    "check_endpoint",
    "cut",
    "drive",
    "estimate",
    "labelled_pairs",
    "load_plug_in",
    "plug_in_names",
    "prompt_at",
    "reference_plan",
    "request_body",
    "score_judge",
]
