from recovery.models.report import NightlyReport

__all__ = ["NightlyReport"]
