"""Two environments on stock OpenEnv servers, run by the peer's own Python: `/guess` and `/tools`."""

import sys

import uvicorn
from fastapi import FastAPI
from fastmcp import FastMCP
from openenv.core.env_server.http_server import create_fastapi_app
from openenv.core.env_server.interfaces import Environment
from openenv.core.env_server.mcp_environment import MCPEnvironment
from openenv.core.env_server.mcp_types import CallToolAction, CallToolObservation
from openenv.core.env_server.types import Action, Observation, State
from pydantic import Field


class Guess(Action):
    number: int = Field(ge=0)


class Hint(Observation):
    hint: str


class Guessing(Environment):
    """The number is `offset` more than the seed. A wrong guess costs a quarter, and 13 breaks it."""

    state = State()

    def reset(self, seed=None, episode_id=None, offset=0):
        self.number = seed + offset
        return Hint(hint="Guess my number.")

    def step(self, action, timeout_s=None):
        if action.number == 13:
            raise RuntimeError("unlucky")
        if action.number == self.number:
            return Hint(hint="Right.", reward=1, done=True)
        return Hint(hint="Higher." if action.number < self.number else "Lower.", reward=-0.25)


class Counting(MCPEnvironment):
    """It pays for a total of five."""

    state = State()

    def __init__(self):
        tools = FastMCP("counting")

        @tools.tool
        def add(amount: int) -> int:
            """Add to the total."""
            if amount < 0:
                raise ValueError("only upwards")
            self.total += amount
            return self.total

        super().__init__(tools)
        self.total = 0

    def reset(self, seed=None, episode_id=None):
        self.total = 0
        return Observation()

    def _step_impl(self, action, timeout_s=None):
        raise NotImplementedError

    async def step_async(self, action, timeout_s=None):
        observation = await super().step_async(action)
        observation.reward, observation.done = float(self.total == 5), self.total >= 5
        return observation


app = FastAPI()
app.mount("/guess", create_fastapi_app(Guessing, Guess, Hint))
app.mount("/tools", create_fastapi_app(Counting, CallToolAction, CallToolObservation))
uvicorn.run(app, host="127.0.0.1", port=int(sys.argv[1]), log_level="warning")
