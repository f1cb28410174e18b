import json
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser
from rich.console import Console
from rich.progress import Progress

from benchmark.scenario import CAPABILITIES
from benchmark.simulation import InputError
from scenarios.forms.generating import GROUPS, GenerateSuiteForm, new_seed
from scenarios.generating import DEFAULT_SIZE, generate

_OPTIONS = {"name": "--suite", "size": "--size", "seed": "--seed", "groups": "--groups", "world_size": "--world-size"}


class Command(BaseCommand):
    help = "Make a private suite from a seed, in worlds of its own."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--suite", required=True, dest="name", metavar="SUITE", help="a new suite's name")
        parser.add_argument("--size", default=DEFAULT_SIZE, help="how many scenarios; a calendar pair counts as one")
        parser.add_argument("--seed", default=new_seed(), help="left out, a new one")
        parser.add_argument("--groups", nargs="+", choices=GROUPS, default=list(CAPABILITIES))
        parser.add_argument("--world-size", default=1, help="a larger world has more to search through")
        parser.add_argument(
            "--no-prove", dest="prove", action="store_false", help="skip the proofs, which take longest"
        )
        parser.add_argument("--json", action="store_true")

    def handle(self, *args: Any, **options: Any) -> None:
        form = GenerateSuiteForm(options)
        if not form.is_valid():
            raise CommandError(" ".join(f"{_OPTIONS[field]}: {errors[0]}" for field, errors in form.errors.items()))
        order, console = form.order(), Console(stderr=True)
        try:
            with Progress(console=console, transient=True, disable=not console.is_terminal) as progress:
                bar = progress.add_task("Generating", total=order.size)
                made = generate(order, None, lambda done: progress.update(bar, completed=done))
        except InputError as error:
            raise CommandError(error) from None
        splits = ", ".join(f"{name} ({size:,})" for name, size in made["splits"].items())
        summary = (
            "{suite} has {scenarios:,} scenarios from the seed {seed}, {proved:,} proved: ".format_map(made) + splits
        )
        self.stdout.write(json.dumps(made) if options["json"] else summary)
