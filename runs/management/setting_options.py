"""The options that set `benchmark.Settings`, and the models beside the agent."""

from typing import Any, get_args

from django.core.management import CommandParser

from benchmark.episode import Settings
from benchmark.scenario import Policy
from benchmark.simulation.tool import LEVELS
from benchmark.site.arguments import positive
from runs.agents.roles import ROLES


def add_setting_options(parser: CommandParser) -> None:
    episodes = parser.add_argument_group("episodes")
    episodes.add_argument("--policy", choices=get_args(Policy), help="by default each scenario's own")
    episodes.add_argument(
        "--thinking", choices=["measured", "fixed", "instant"], help="how a reply moves the clock; by default measured"
    )
    episodes.add_argument("--thinking-seconds", type=float, metavar="SECONDS", help="for --thinking fixed")
    episodes.add_argument("--notifications", choices=LEVELS, help="how much the agent is told; by default medium")
    episodes.add_argument(
        "--errors", choices=["structured", "bare"], help="how refused calls are explained; by default structured"
    )
    episodes.add_argument("--noise", action="store_const", const={}, help="failing and renamed tools, and chatter")
    episodes.add_argument("--agent2agent", type=float, metavar="SHARE", help="of apps to hide behind app agents")
    episodes.add_argument("--max-steps", type=positive, metavar="N", help="calls in one episode; by default 200")
    episodes.add_argument("--max-tokens", type=positive, metavar="N", help="in one episode; by default no limit")


def chosen_settings(options: dict[str, Any]) -> Settings:
    """Raises InputError."""
    return Settings.from_json({key: options[key] for key in Settings.model_fields if options.get(key) is not None})


def add_role_options(parser: CommandParser) -> None:
    """One option for each role, such as `--judge`. `ModelRoles.chosen` reads them."""
    for role in ROLES:
        parser.add_argument(f"--{role.name.replace('_', '-')}", metavar="NAME", help=role.help)
