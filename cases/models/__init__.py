from cases.models.agreement import Agreement, AgreementVersion, CatchUp, Paper, Preview
from cases.models.alert import Alert
from cases.models.assignment import Assignment, Outcome, Queue
from cases.models.case import Case, Determination, PolicyVersion
from cases.models.ceiling import CeilingAccount, CeilingEntry
from cases.models.document import CaseDocument, GuestMail
from cases.models.event import Event
from cases.models.mail import Mail
from cases.models.parties import Intermediary, Property
from cases.models.policy_proposal import PolicyProposal
from cases.models.profile import Profile
from cases.models.proxies import Desk, SilentDemand
from cases.models.pulse import Pulse
from cases.models.reading import ModelCall, ModelUsage, Original, Reading
from cases.models.source import Revision, Source
from cases.models.upload import Upload, UploadedFile

__all__ = [
    "Agreement",
    "AgreementVersion",
    "Alert",
    "Assignment",
    "Case",
    "CaseDocument",
    "CatchUp",
    "CeilingAccount",
    "CeilingEntry",
    "Desk",
    "Determination",
    "Event",
    "GuestMail",
    "Intermediary",
    "Mail",
    "ModelCall",
    "ModelUsage",
    "Original",
    "Outcome",
    "Paper",
    "PolicyProposal",
    "PolicyVersion",
    "Preview",
    "Profile",
    "Property",
    "Pulse",
    "Queue",
    "Reading",
    "Revision",
    "SilentDemand",
    "Source",
    "Upload",
    "UploadedFile",
]
