"""The settings of the journal."""

from pydantic import Field

from versecue.engine.section import Section


class JournalSettings(Section):
    keep_days: int = Field(365, ge=1, description="Older records are deleted")
    transcript: bool = Field(False, description="Also record every word that is heard, prayers included")
