from scenarios.models.drafts import Draft
from scenarios.models.jobs import Job, JobFile
from scenarios.models.scenarios import ScenarioVersion, StoredScenario
from scenarios.models.suites import Split, SplitContents, SplitEntry, Suite, SuiteVersion
from scenarios.models.systems import OutsideSystem
from scenarios.models.worlds import NamedWorld, StoredApp, StoredWorld

__all__ = [
    "Draft",
    "Job",
    "JobFile",
    "NamedWorld",
    "OutsideSystem",
    "ScenarioVersion",
    "Split",
    "SplitContents",
    "SplitEntry",
    "StoredApp",
    "StoredScenario",
    "StoredWorld",
    "Suite",
    "SuiteVersion",
]
