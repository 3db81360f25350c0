"""Have the real Inspect package write its logs, with mock models: `python THIS_FILE FOLDER`."""

import sys

from inspect_ai import Task, eval
from inspect_ai.dataset import Sample
from inspect_ai.log import ProvenanceData, edit_score, write_eval_log
from inspect_ai.model import ModelOutput, ModelUsage, get_model
from inspect_ai.scorer import ScoreEdit, model_graded_qa

QUESTIONS = {
    "right": "Qual é a capital do Brasil? " * 10,
    "wrong": "What is 2 + 2?",
    "unreadable": "Name a colour.",
    "broken": "Crash, please.",
}


def mock(reply):
    def generate(messages, *_):
        output = ModelOutput.from_content("mockllm", reply(messages[-1].text))
        # Without a usage, the mock model would download a tokenizer to count one.
        output.usage = ModelUsage()
        return output

    return get_model("mockllm/model", custom_outputs=generate, memoize=False)


def answer(question):
    if "Crash" in question:
        raise RuntimeError("The model is down.")
    return "Brasília. " * 20 if "Brasil" in question else "Five"


def grade(prompt):
    if "colour" in prompt:
        return "I cannot say."
    return "It matches.\nGRADE: C" if "Brasília" in prompt else "It does not.\nGRADE: I"


def main(folder):
    samples = [
        Sample(text, id=name, target="Gold", metadata={"topic": name})
        for name, text in QUESTIONS.items()
    ]
    task = Task(samples, scorer=model_graded_qa(model=mock(grade)), epochs=2, fail_on_error=False)
    [log] = eval(task, mock(answer), log_dir=folder, display="none", ctl_server=False)
    for scorer, author in (("model_graded_qa", "ana"), ("second_look", "bo")):
        edit = ScoreEdit(value="C", provenance=ProvenanceData(author=author, reason="Close enough"))
        edit_score(log, "wrong", scorer, edit, recompute_metrics=False, epoch=1)
    for name in ("log.eval", "log.json"):
        write_eval_log(log, f"{folder}/{name}")


if __name__ == "__main__":
    main(sys.argv[1])
