"""Run a keyed folder through the recheck with right replies, and with wrong ones."""

import json
from datetime import date

from cases.evaluation.arms import believe_model, run_reader
from cases.evaluation.keys import load_cases
from cases.reading import builtin
from cases.reading.layout import divide
from cases.reading.model.proposals import proposed_facts
from cases.reading.pipeline import read_text
from cases.reading.recheck import recheck
from ladder.policy import default_policy
from tests.support.replies import right_answer
from tests.support.wrong_readers import wrong_replies


def bad_demands(score):
    """Wrongful or excessive, and not sent to a person."""
    return sum(
        score["money"][harm]["unflagged"] for harm in ("wrongful_demands", "excessive_demands")
    )


class Trial:
    def __init__(self, folder):
        lines = (folder / "facts.jsonl").read_text(encoding="utf-8").splitlines()
        planted = {facts["file"]: facts for facts in map(json.loads, lines)}
        self.cases = load_cases(folder, date.min)
        self.answers = [right_answer(case.text, planted[case.key.file]) for case in self.cases]
        self._documents = {case.text: divide(case.text) for case in self.cases}
        self._readings = {text: builtin.read(each) for text, each in self._documents.items()}

    def without_model(self):
        return run_reader(read_text, self.cases, [None] * len(self.cases), default_policy())

    def with_right_replies(self):
        replies = list(map(json.dumps, self.answers))
        return run_reader(read_text, self.cases, replies, default_policy())

    def with_wrong_replies(self, reader, *, checked=True, every=1):
        """`every` takes one reply in so many, for a quicker trial."""
        pairs = [
            (case, reply)
            for case, answer in zip(self.cases, self.answers, strict=True)
            for reply in wrong_replies(reader, answer, self._documents[case.text])
        ]
        cases, replies = zip(*pairs[::every], strict=True)
        return run_reader(
            self._rechecked if checked else believe_model, cases, replies, default_policy()
        )

    def _rechecked(self, text, reply):
        document = self._documents[text]
        return recheck(document, self._readings[text], proposed_facts(reply, document))
