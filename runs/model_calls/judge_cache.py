"""A saved agent as a judge, whose answers are kept in the database."""

from dataclasses import asdict

from benchmark.agents import ModelJudge
from benchmark.grading import Answer, Judge, Question, exact_judge
from benchmark.simulation.plain import digest
from runs.db.transactions import persistently
from runs.model_calls.metering import MeteredModel, OnCost
from runs.model_calls.rate_limits import CallContext
from runs.models import Agent, JudgeAnswer


def judge_of(
    agent: Agent | None,
    context: CallContext | None = None,
    *,
    on_cost: OnCost | None = None,
    is_for_a_job: bool = False,
) -> Judge | None:
    """Its calls keep to its endpoint's limits, in a worker or anywhere else. `MeteredModel` has the options."""
    if agent is None:
        return None
    return exact_judge if agent.kind == Agent.Kind.EXACT_JUDGE else CachedJudge(agent, context, on_cost, is_for_a_job)


class CachedJudge:
    def __init__(self, agent: Agent, context: CallContext | None, on_cost: OnCost | None, is_for_a_job: bool) -> None:
        model = MeteredModel(agent, context, heeds_pause=False, on_cost=on_cost, is_for_a_job=is_for_a_job)
        self._judge = ModelJudge(model)
        config, options = model.config, sorted(agent.options.items())
        self._configuration = digest([ModelJudge.version, config.protocol, config.url, config.model, options])

    def __call__(self, question: Question) -> Answer:
        key = {"configuration": self._configuration, "question": question.key}
        stored = persistently(JudgeAnswer.objects.filter(**key).first, writes=False)
        if stored is None:
            answer = self._judge(question)
            if answer.passed is None:
                return answer
            # If another worker asked meanwhile, its answer stands, so that equal text always gets one verdict.
            stored = persistently(
                lambda: JudgeAnswer.objects.get_or_create(defaults={"answer": asdict(answer)}, **key)[0]
            )
        return Answer(**stored.answer)
