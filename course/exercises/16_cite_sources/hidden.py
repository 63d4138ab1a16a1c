"""The hidden checks of exercise 16."""

from checks import answers, ranking, retrieves, store_of, stores

from looplab.checking import Student, hidden
from looplab.checking.wire import Remote


def hashing(student: Student) -> Remote:
    """Embeddings for which every character counts, and whose scores can be negative."""
    return student.make("langchain_core.embeddings:DeterministicFakeEmbedding", size=16)


@hidden(points=1)
def any_articles(student: Student) -> None:
    """Articles of any length and layout are split within the limits"""
    draw = student.draw

    def paragraph(length: int) -> str:
        return " ".join(draw.words(length // 10 + 1))[:length].rstrip().ljust(length, "x")

    same = draw.phrase()
    articles = {draw.name(): same for _ in range(draw.many())} | {
        draw.phrase(): paragraph(201),
        draw.name(): "\n\n".join(map(paragraph, (90, 150, 20, 450, 150))),
        draw.name(): f"{paragraph(120)}\n\n{paragraph(70)}\n{paragraph(70)}\n\n{draw.text()}",
        draw.name(): "",
    }
    stores(student, articles)
    stores(student, {draw.name(): draw.phrase()})


@hidden(points=1)
def any_scores(student: Student) -> None:
    """A score equal to the minimum counts, whatever the embeddings and the minimum"""
    draw = student.draw
    store = store_of(student, dict.fromkeys(draw.words(20), draw.name()), hashing(student))
    question = draw.text()
    first, second, *_ = ranking(student, store, question).values()
    retrieves(student, store, question, [first + 0.001, first, second, 0, -1])
    retrieves(student, store_of(student, {}, hashing(student)), draw.word(), [0])


@hidden(points=2)
def any_citations(student: Student) -> None:
    """Only exact citations of the chunks that were sent let a reply through"""
    draw = student.draw
    question, decoy = draw.text(), draw.name()
    texts = [f"{draw.text()}[{decoy}]." for _ in range(12)]
    ranked = ranking(
        student, store_of(student, dict.fromkeys(texts, ""), hashing(student)), question
    )
    one, two, unsent = (
        f"Z{draw.word()} (é), v1.{draw.word()}",
        f" A{draw.phrase()}{draw.word() * 10}",
        draw.name(),
    )
    chunks = dict(zip(ranked, [two, one, two, *[unsent] * 9], strict=True))
    store, opening = store_of(student, chunks, hashing(student)), draw.text()
    false = [unsent, decoy, one.lower(), one[:-1], f"{one}s", f" {one}", f"{one}, {two}"]
    false += ["", f"{one}\n{two}"]
    replies = {
        f"{opening}[{one}][{two}] {draw.word()} [{one}] ": [one, two],
        f"[{two}]\n{unsent} [{one}]": [two, one],
        f"{opening} {two} [{one}]": [one],
        f"{opening} ({one})": [],
        **{f"[{one}] " * 11 + f"[{name}]": [] for name in false},
    }
    answers(student, store, chunks, question, 0, replies)
    top = max(ranked.values())
    answers(student, store, chunks, question, top, {f"[{one}]": [], f"[{two}]": [two]})
    answers(student, store, chunks, draw.phrase(), 1.5, {f"[{two}]": []})
