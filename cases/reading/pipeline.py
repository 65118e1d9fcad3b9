"""A case file's text to its rechecked facts."""

from cases.reading import builtin
from cases.reading.layout import divide
from cases.reading.model.proposals import proposed_facts
from cases.reading.recheck import recheck
from ladder.facts import Facts


def read_text(text: str, reply: str | None = None) -> Facts:
    """`reply` is the content of the model's reply about this text, if there is one."""
    document = divide(text)
    proposed = None if reply is None else proposed_facts(reply, document)
    return recheck(document, builtin.read(document), proposed)
