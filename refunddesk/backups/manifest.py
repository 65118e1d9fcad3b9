from datetime import datetime
from typing import Literal

from pydantic import BaseModel

MANIFEST = "manifest.json"


class Contents(BaseModel):
    columns: list[str]
    rows: int
    is_sealed: bool = False


class Manifest(BaseModel):
    """What a backup holds. It is written last, so a backup that has one is complete."""

    format: Literal["refunddesk-backup/1"]
    taken_at: datetime
    migrations: set[tuple[str, str]]
    tables: dict[str, Contents]

    def summary(self) -> str:
        rows = sum(contents.rows for contents in self.tables.values())
        return (
            f"{rows:,} rows in {len(self.tables)} tables, as of {self.taken_at:%Y-%m-%d %H:%M} UTC"
        )


def member_for(table: str) -> str:
    return f"{table}.jsonl"
