"""What the grader has to say about a notebook."""

from dataclasses import dataclass, field

from looplab.i18n import _


@dataclass(frozen=True)
class Note:
    """A sentence for the instructor in English, and for the student in the current edition."""

    message: str
    details: dict[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        try:
            self.english  # noqa: B018
        except (LookupError, AttributeError, TypeError) as error:
            raise ValueError(f"The note lacks a detail: {error}") from None

    @property
    def english(self) -> str:
        return self.message.format(**self.details)

    @property
    def translated(self) -> str:
        return _(self.message).format(**self.details)
