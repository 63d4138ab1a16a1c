"""Inputs that no answer can know beforehand, and that are awkward in the ways real ones are."""

import random

from looplab.trace import Message, ToolCall

_SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprtvz" for vowel in "aeiou"]


class Draw:
    """Its texts hold no digit and no `$`: they pass for no figure, and fit in a model's script."""

    def __init__(self, chance: random.Random) -> None:
        self._chance = chance

    def word(self) -> str:
        return "".join(self._chance.choices(_SYLLABLES, k=5))

    def words(self, count: int) -> list[str]:
        return [self.word() for _ in range(count)]

    def name(self) -> str:
        return self.word().capitalize()

    def lookalikes(self, name: str) -> list[str]:
        """Other names: two that hold this one, two that it holds, and one in other capitals."""
        return [name + self.word(), self.word() + name, name[:-1], name[1:], name.swapcase()]

    def phrase(self) -> str:
        """A short line with capitals, braces, quotes and an accent."""
        first, field, quoted = (word[:6] for word in self.words(3))
        return f'{first.capitalize()} {{{field}}} "{quoted}é"'

    def text(self) -> str:
        """A phrase, and also space at both ends, a second line, and over 300 characters."""
        return f" {self.phrase()}\n{' '.join(self.words(28))}, 'Ñ{self.word()}' %. "

    def cents(self, low: int, high: int) -> float:
        """An amount between the two that is not whole, and that needs both of its decimals."""
        hundredths = self._chance.choice([n for n in range(1, 100) if n % 10])
        return (self._chance.randrange(low, high) * 100 + hundredths) / 100

    def many(self) -> int:
        """More than ten, which is where libraries' defaults and quiet caps tend to lie."""
        return self._chance.randint(11, 12)

    def history(self, turns: int) -> list[Message]:
        """Questions that were each answered at once."""
        return [Message(role, self.phrase()) for _ in range(turns) for role in ("human", "ai")]

    def tool_round(self, *tools: str, saying: str = "") -> list[Message]:
        """A reply that calls these tools, and then their results."""
        calls = tuple(ToolCall(tool, {}, self.word()) for tool in tools)
        results = [Message("tool", self.phrase(), call_id=c.id, name=c.name) for c in calls]
        return [Message("ai", saying, calls), *results]
