import json
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser
from django.utils import timezone
from rich.console import Console

from benchmark.simulation import InputError
from scenarios.finding import find_suite
from scenarios.models import ScenarioVersion
from scenarios.proving import prove_version


class Command(BaseCommand):
    help = "Prove each scenario of a suite, and keep the proofs. It fails if any is not proved."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--suite", required=True)
        parser.add_argument("--json", action="store_true")

    def handle(self, *args: Any, suite: str, **options: Any) -> None:
        unproved, began = {}, timezone.now()
        with Console(stderr=True).status("Loading") as status:
            try:
                versions = find_suite(suite).scenario_versions.select_related("scenario").order_by("world", "pk")
            except InputError as error:
                raise CommandError(error) from None
            total = versions.count()
            for done, version in enumerate(versions.iterator(), 1):
                # A bundled suite may have been loaded, and so proved, a moment ago.
                if version.created_at < began or version.proof is None:
                    prove_version(version)
                if version.proof_state != ScenarioVersion.ProofState.PROVED:
                    unproved[str(version)] = _reason(version)
                status.update(f"Tried {done:,} of {total:,}")
        for name, reason in unproved.items():
            self.stderr.write(f"{name}: {reason}")
        report = {"suite": suite, "scenarios": total, "proved": total - len(unproved), "unproved": unproved}
        self.stdout.write(
            json.dumps(report) if options["json"] else "Proved {proved:,} of {scenarios:,}.".format_map(report)
        )
        if unproved or not total:
            raise CommandError(f"{len(unproved):,} not proved" if total else "the suite has no scenarios")


def _reason(version: ScenarioVersion) -> str:
    faults = (trial for trial in version.proof["trials"] if trial["binding"] and not trial["holds"])
    reasons = ("{label} should {expected}. {detail}".format_map(trial) for trial in faults)
    return next(reasons, " ".join(version.proof["warnings"][:1]))
