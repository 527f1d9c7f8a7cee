"""What a run would send to a model, found without calling one."""

from evals.datasets.gold import Gold
from evals.run.plan import RunPlan
from evals.run.task_readers import read_task
from kit.llm.calls import Answer, Prompt


def task_prompts(plan: RunPlan, gold: Gold) -> list[Prompt]:
    """Runs the product on the file with a stand-in model, which records each prompt and gives no reply."""
    prompts = []

    def keep(prompt: Prompt) -> Answer:
        prompts.append(prompt)
        return Answer(None, failure="This is only an estimate.")

    read_task(plan.dataset, gold, plan.reader, plan.options, keep)
    return prompts


def leaks(plan: RunPlan) -> list[str]:
    """An error for each file of a task whose private values would be sent."""
    return [
        f"{gold.id}: a private value would be sent to a model. Take it out of the file."
        for gold in plan.files
        if gold.task != "hold_file" and gold.private
        if any(gold.has_private_value(prompt.document) for prompt in task_prompts(plan, gold))
    ]
