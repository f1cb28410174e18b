"""Scenario files of OpenEnv's Calendar Gym and of EnterpriseOps-Gym's calendar, with their SQL seeds."""

from benchmark.formats.calendar_gym.config import is_calendar_gym
from benchmark.formats.calendar_gym.scenario import read_scenario
from benchmark.formats.calendar_gym.seed import DEFAULT_START, default_world

__all__ = ["DEFAULT_START", "default_world", "is_calendar_gym", "read_scenario"]
