"""What the grader has to say about a notebook."""

from dataclasses import dataclass, field

from looplab.i18n import _


@dataclass(frozen=True)
class Note:
    """A sentence for the instructor in English, and for the student in the current edition."""

    message: str
    details: dict[str, str] = field(default_factory=dict)

    @property
    def english(self) -> str:
        return self.message.format(**self.details)

    @property
    def translated(self) -> str:
        return _(self.message).format(**self.details)
