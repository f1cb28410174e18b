"""A saved agent's model, called under its endpoint's limits and charged to a run."""

from collections.abc import Callable
from functools import cache

from accounts.encryption import KeyUnavailable
from benchmark.agents import BadKey, EndpointModel, Exchange, ModelConfig, Prompt, Usage, request_body
from benchmark.agents.prompt import as_text
from benchmark.agents.providers.prices import cost_of
from benchmark.site.interruptions import Interrupted
from runs.agents.model_config import config_of
from runs.db.transactions import arrivals, persistently
from runs.lifecycle.controls import pause
from runs.model_calls.rate_limits import CallContext, SharedGate
from runs.model_calls.spending import charge
from runs.models import Agent

CHARACTERS_A_TOKEN = 4
OnCost = Callable[[float | None], object]
"""Is told what each reply cost, within a transaction."""


class MeteredModel(EndpointModel):
    """Each reply gets a gate of its own. A bad key pauses the run; with no run, it is raised."""

    def __init__(
        self,
        agent: Agent,
        context: CallContext | None = None,
        *,
        heeds_pause: bool = True,
        on_cost: OnCost | None = None,
    ) -> None:
        assert agent.endpoint is not None
        self.config: ModelConfig = config_of(agent)
        self._endpoint, self._context, self._heeds_pause = agent.endpoint, context, heeds_pause
        self._run_id = context.run_id if context else None
        self._on_cost = on_cost

    def reply(self, prompt: Prompt) -> Exchange:
        @cache
        def likely_cost() -> float:
            """With a limit on the reply's length, the most that it can cost."""
            tokens = len(as_text(request_body(prompt, self.config))) // CHARACTERS_A_TOKEN
            return cost_of(Usage(tokens, self.config.max_tokens or 0), self.config) or 0

        gate = SharedGate(self._endpoint, self._context, likely_cost, heeds_pause=self._heeds_pause)
        try:
            exchange = EndpointModel(self.config, self._key(), gate).reply(prompt)
        except BadKey as error:
            if (run_id := self._run_id) is None:
                raise
            reason = f"{self._endpoint} has no usable key. {str(error).rstrip('.')}. Mend the key, then resume the run."
            persistently(lambda: pause(run_id, reason))
            raise Interrupted from None
        with arrivals:
            persistently(lambda: self._settle(gate, exchange))
        return exchange

    def _key(self) -> str | None:
        try:
            return self._endpoint.read_key()
        except KeyUnavailable as error:
            raise BadKey(str(error)) from None

    def _settle(self, gate: SharedGate, exchange: Exchange) -> None:
        gate.release()
        if self._run_id is not None:
            charge(self._run_id, exchange.cost)
        if self._on_cost:
            self._on_cost(exchange.cost)
