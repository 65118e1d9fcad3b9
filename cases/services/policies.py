"""The policy in force."""

from cases.models import PolicyVersion
from cases.models.reading import text_digest
from ladder.policy import default_policy_text


def active_policy() -> PolicyVersion:
    """The newest version. A new install starts with the one that ships."""
    version = PolicyVersion.objects.order_by("pk").last()
    text = default_policy_text()
    return version or PolicyVersion.objects.create(text=text, sha256=text_digest(text))
