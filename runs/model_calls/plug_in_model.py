"""Somebody else's agent, whose faults are not ours."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from pydantic import TypeAdapter

from benchmark.agents import Exchange, ModelError, Prompt, load_plug_in
from benchmark.simulation import plain
from benchmark.site.interruptions import Interrupted, wait
from runs.db.transactions import persistently, return_connection
from runs.model_calls.rate_limits import CallContext

logger = logging.getLogger(__name__)

_EXCHANGE = TypeAdapter(Exchange)


class PlugInModel:
    def __init__(self, name: str, context: CallContext) -> None:
        self._name, self._context = name, context
        make = load_plug_in(name)
        with self._its_faults():
            self._model = make()

    def reply(self, prompt: Prompt) -> Exchange:
        wait(0)
        goes_on, _ = persistently(self._context.look_up, writes=False)
        if not goes_on:
            raise Interrupted
        return_connection()
        with self._its_faults():
            exchange = self._model.reply(prompt)
            if not isinstance(exchange, Exchange):
                raise TypeError(f"reply must return an Exchange, not {type(exchange).__name__}")
            # As it will be stored, so that what cannot be is the plug-in's fault.
            return _EXCHANGE.validate_python(plain(exchange))

    @contextmanager
    def _its_faults(self) -> Iterator[None]:
        try:
            yield
        except ModelError:
            raise
        except (Exception, SystemExit) as error:
            logger.exception("The plug-in %s failed", self._name)
            raise ModelError(f"The plug-in {self._name} raised {error!r}") from None
