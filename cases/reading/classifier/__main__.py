"""`python -m cases.reading.classifier [--check] [TASK ...]` trains tasks, or cross-validates."""

import argparse
import sys
from collections.abc import Iterator

from cases.reading.classifier.model import Classifier
from cases.reading.classifier.task import TASKS, Task, task_names
from cases.reading.classifier.training import fit, folds, train


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m cases.reading.classifier")
    parser.add_argument("tasks", nargs="*", metavar="TASK", help="default: every task")
    parser.add_argument(
        "--check", action="store_true", help="write nothing; list what cross-validation gets wrong"
    )
    options = parser.parse_args(arguments)
    if unknown := set(options.tasks) - set(task_names()):
        parser.error(f"no task {', '.join(sorted(unknown))}; choose from {', '.join(task_names())}")
    for name in options.tasks or task_names():
        task = Task.at(TASKS / name)
        report = _check(task) if options.check else _retrain(task)
        sys.stdout.write(f"{report}\n")


def _retrain(task: Task) -> str:
    weights = train(task)
    weights.save(task.weights_file)
    return f"{task.folder.name}: {len(task.examples())} sentences, {len(weights.features)} features"


def _check(task: Task) -> str:
    mistakes, total = sorted(_mistakes(task)), len(task.examples())
    return "\n".join([*mistakes, f"{task.folder.name}: {total - len(mistakes)} of {total} right"])


def _mistakes(task: Task) -> Iterator[str]:
    """Each sentence is judged by weights that were learnt without it."""
    for taught, held_out in folds(task.examples()):
        classifier = Classifier(task, fit(task, taught))
        for sentence, labels in held_out.items():
            verdict = classifier.classify(sentence)
            if verdict.label not in labels:
                read_as = f"{verdict.label} ({verdict.probability:.2f})"
                yield f"{'+'.join(labels)} read as {read_as}: {sentence}"


if __name__ == "__main__":
    main()
