"""Arguments that several commands share."""

from enum import StrEnum

from looplab.i18n import EDITIONS

Edition = StrEnum("Edition", EDITIONS)  # type: ignore[misc]
