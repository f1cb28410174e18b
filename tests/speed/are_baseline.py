"""Run by ARE's own Python: plays the calls on standard input with its stock runner and agent, and prints what it cost.

The judge makes hard checks only, and its set-up, with the seconds that ARE spends on prompt templates, is not timed.
"""

import json
import logging
import os
import statistics
import sys
import tempfile
from collections import defaultdict
from functools import partial
from pathlib import Path

scratch = tempfile.TemporaryDirectory()
tempfile.tempdir = scratch.name
os.environ.update(HF_HUB_OFFLINE="1", HF_DATASETS_OFFLINE="1", LITELLM_LOCAL_MODEL_COST_MAP="True")
os.environ["DEMO_FS_PATH"] = tempfile.mkdtemp()  # ARE's default is a remote dataset.

from are.simulation.agents.agent_builder import AgentBuilder  # noqa: E402
from are.simulation.agents.llm.llm_engine import LLMEngine  # noqa: E402
from are.simulation.data_handler.importer import JsonScenarioImporter  # noqa: E402
from are.simulation.scenario_runner import ScenarioRunner  # noqa: E402
from are.simulation.scenarios.config import ScenarioRunnerConfig  # noqa: E402
from are.simulation.scenarios.scenario_imported_from_json import utils  # noqa: E402
from are.simulation.validation.configs import ScriptedGraphPerEventJudgeConfig  # noqa: E402

from tests.speed.measuring import cpu_time, peak_memory  # noqa: E402

logging.disable(logging.CRITICAL)
REPEATS = 3


class Script(LLMEngine):
    def __init__(self, calls):
        super().__init__("script")
        self.left = list(calls)

    def chat_completion(self, messages, stop_sequences=(), **_):
        call = self.left.pop(0)
        return "Thought: next.\nAction:\n" + json.dumps({"action": call["tool"], "action_input": call["args"]}), None


class Builder(AgentBuilder):
    def __init__(self, script):
        self.script, self.llm_engine_builder, self.environment = script, self, None

    def create_engine(self, **_):
        return self.script

    def build(self, agent_config, env=None, **_):
        self.environment = env
        return super().build(agent_config, env)


def parse(text):
    return JsonScenarioImporter().import_from_json_to_benchmark(text, load_completed_events=False)[0]


def play(text, calls):
    scenario, builder, results = parse(text), Builder(Script(calls)), []
    judge = ScriptedGraphPerEventJudgeConfig(engine=lambda *_, **__: ("", None))
    utils.preprocess_scenario(scenario, judge, utils.get_scenario_duration(scenario, 420, 1800))
    config = ScenarioRunnerConfig(
        agent="default",
        model="script",
        model_provider="mock",
        export=True,
        output_dir=scratch.name,
        use_custom_logger=False,
    )
    seconds = cpu_time(lambda: results.append(ScenarioRunner(agent_builder=builder).run(config, scenario)))
    builder.environment.join()
    assert results[0].success and not builder.script.left, results
    return seconds, Path(results[0].export_path).stat().st_size


def measure(text, calls):
    """Medians in CPU seconds. The memory is the peak after one episode, with nothing else loaded."""
    _, trace = play(text, calls)
    memory, times = peak_memory(), defaultdict(list)
    for _ in range(REPEATS):
        times["parse"].append(cpu_time(partial(parse, text)))
        times["build"].append(cpu_time(parse(text).initialize))
        times["episode"].append(play(text, calls)[0])
    return {"trace": trace, "memory": memory, **{name: statistics.median(each) for name, each in times.items()}}


if __name__ == "__main__":
    print("\n" + json.dumps(measure(Path(sys.argv[1]).read_text(), json.load(sys.stdin))))
