"""What a run would send to a model, found without calling one."""

from evals.datasets.gold import Gold
from evals.run.plan import RunPlan
from evals.run.readers import read_file
from kit.llm.calls import Answer, Prompt


def prompts_for(plan: RunPlan, gold: Gold) -> list[Prompt]:
    """Runs the product on the file with a stand-in model, which records each prompt and gives no reply."""
    prompts = []

    def keep(prompt: Prompt) -> Answer:
        prompts.append(prompt)
        return Answer(None, failure="This is only an estimate.")

    read_file(plan.dataset, gold, plan.reader, plan.options, keep)
    return prompts


def leaks(plan: RunPlan) -> list[str]:
    """An error for each file whose private values would be sent."""
    return [
        f"{gold.id}: a private value would be sent to a model. Take it out of the file."
        for gold in plan.files
        if gold.private
        if any(gold.has_private_value(prompt.document) for prompt in prompts_for(plan, gold))
    ]
