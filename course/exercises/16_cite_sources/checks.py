"""The visible checks and the hints of exercise 16."""

import re

from looplab.checking import Mistake, Student, expect, visible
from looplab.checking.wire import Remote

HINTS = {
    "store": [
        "Make one `Document` for each article, with its name in the metadata. A splitter's "
        "`split_documents` copies the metadata to every chunk.",
        "`RecursiveCharacterTextSplitter` cuts between paragraphs where it can, and otherwise "
        "between words. `InMemoryVectorStore.from_documents` embeds and stores the chunks.",
    ],
    "retrieve": [
        "`similarity_search_with_score` returns pairs of a chunk and its score, best first.",
        "Its `k` is the number of pairs. A higher score means more similar.",
    ],
    "answer": [
        "Build the prompt with an f-string: your instructions, the passages, and the question.",
        "`re.findall` can list what stands between square brackets. Compare that with the sources "
        "of the chunks that you sent, not with all the articles.",
        "`dict.fromkeys` drops repeats and keeps the order, which a `set` does not.",
    ],
}

NOT_A_STORE = Mistake(
    "not_a_store",
    "`build_store` must return an `InMemoryVectorStore` that uses the given embeddings.",
    "Pass the `embeddings` parameter to a new store, add the chunks, and return the store.",
)
WRONG_SOURCE = Mistake(
    "wrong_source",
    "A chunk is not a piece of the article that its `source` names.",
    "Split each article by itself, leave its text as it is, and put its name in the metadata.",
)
CHUNK_TOO_LONG = Mistake(
    "chunk_too_long",
    "A chunk has more than 200 characters.",
    "Use a splitter that also cuts inside a long paragraph, and set its `chunk_size`.",
)
BADLY_CUT = Mistake(
    "badly_cut",
    "A word or a short paragraph is not whole in any chunk.",
    "Keep every chunk, and cut between paragraphs first and between words after that.",
)
WRONG_CHUNKS = Mistake(
    "wrong_chunks",
    "These are not the best 3 chunks that reach `min_score`, as documents and best first.",
    "Search for the question as it is, and keep a chunk whose score is `min_score` or more.",
)
NEEDLESS_CALL = Mistake(
    "needless_call",
    "The model was called although no chunk was relevant.",
    "Give up before you call it: with nothing to read, it can only invent.",
)
WRONG_PASSAGES = Mistake(
    "wrong_passages",
    "The model was not sent exactly the retrieved chunks, each after its source in brackets.",
    "Write `[source] text` for each chunk that `retrieve` returns, and for no other.",
)
NO_INSTRUCTIONS = Mistake(
    "no_instructions",
    "The model was sent the passages and the question, and no instructions.",
    "Add a sentence that asks it to cite its sources in square brackets.",
)
UNCHECKED = Mistake(
    "unchecked",
    "An answer without proper citations did not become `NO_ANSWER` with no sources.",
    "Require at least one citation, and that every one is the exact source of a chunk you sent.",
)
GOOD_REPLY_LOST = Mistake(
    "good_reply_lost",
    "A reply with proper citations did not come back as it was.",
    "Return the reply's text when each citation is the source of a chunk that you sent.",
)
WRONG_SOURCES = Mistake(
    "wrong_sources",
    "`sources` is not the list of the cited names, each once, in order of first appearance.",
    "Take them from the reply, not from the chunks, and drop the repeats.",
)

CHUNKS = {
    "A refund takes five working days.": "returns",
    "A refund goes to the card that paid for the order.": "returns",
    "Standard shipping takes three working days, or more during holidays.": "shipping",
    "The warranty covers a refund only when nobody can repair the appliance.": "warranty",
    "Descale your kettle every month.": "care",
}
QUESTION = "How many working days for a refund?"


def single_spaced(text: str) -> str:
    return " ".join(text.split())


def contents(documents: object, mistake: Mistake) -> list[tuple[str, object]]:
    """Each document's text and source."""
    expect.shape(documents, list, mistake=mistake)
    fields = [getattr(document, "fields", {}) for document in documents]
    expect.that(all("page_content" in one for one in fields), mistake, got=repr(documents))
    return [(one["page_content"], one["metadata"].get("source")) for one in fields]


def stores(student: Student, articles: dict[str, str]) -> None:
    embeddings = student.call("WordCounts")
    store = student.call("build_store", articles, embeddings)
    expect.shape(store, Remote, mistake=NOT_A_STORE)
    expect.equal(store.type_name, "InMemoryVectorStore", NOT_A_STORE)
    chunks = contents(student.call((store, "similarity_search"), "any", k=999), NOT_A_STORE)
    expect.that(student.peek(embeddings, "places") or not chunks, NOT_A_STORE)
    whole = {name: single_spaced(text) for name, text in articles.items()}
    for text, source in chunks:
        is_a_piece = isinstance(source, str) and single_spaced(text) in whole.get(source, "")
        expect.that(is_a_piece, WRONG_SOURCE, got=f"{source}: {text}")
        expect.that(len(text) <= 200, CHUNK_TOO_LONG, got=text)
    for name, article in articles.items():
        own = [text for text, source in chunks if source == name]
        odd_words = set(article.split()) ^ set(" ".join(own).split())
        expect.that(not odd_words, BADLY_CUT, got=" ".join(sorted(odd_words)))
        for paragraph in filter(lambda text: 0 < len(text) <= 150, article.split("\n\n")):
            is_whole = any(single_spaced(paragraph) in single_spaced(text) for text in own)
            expect.that(is_whole, BADLY_CUT, expected=paragraph)


def store_of(student: Student, chunks: dict[str, str], embeddings: Remote) -> Remote:
    sources = [{"source": source} for source in chunks.values()]
    path = "langchain_core.vectorstores:InMemoryVectorStore.from_texts"
    return student.make(path, list(chunks), embeddings, sources)


def ranking(student: Student, store: Remote, question: str) -> dict[str, float]:
    """Every chunk's text, best first, with its score."""
    matches = student.call((store, "similarity_search_with_score"), question, k=999)
    return {chunk.fields["page_content"]: score for chunk, score in matches}


def best(ranked: dict[str, float], min_score: float) -> list[str]:
    return [text for text, score in ranked.items() if score >= min_score][:3]


def retrieves(student: Student, store: Remote, question: str, min_scores: list[float]) -> None:
    ranked = ranking(student, store, question)
    answers = student.call_each("retrieve", [(store, question, low) for low in min_scores])
    for min_score, documents in zip(min_scores, answers, strict=True):
        texts = [text for text, _source in contents(documents, WRONG_CHUNKS)]
        expect.equal(texts, best(ranked, min_score), WRONG_CHUNKS)


def answers(
    student: Student, store: Remote, chunks: dict, question: str, min_score: float, replies: dict
) -> None:
    """`replies` gives each reply of the model with its sources, or `[]` if it must not pass."""
    relevant = best(ranking(student, store, question), min_score)
    no_answer = student.get("NO_ANSWER")
    rows = [(student.model([reply]), store, question, min_score) for reply in replies]
    for (reply, sources), run in zip(
        replies.items(), student.attempt_each("answer", rows), strict=True
    ):
        expect.no_error(run)
        expect.shape(run.value, dict, "text", "sources")
        if relevant:
            expect.question_unchanged(run, question, alone=False)
            expect.model_calls(run, 1)
            prompt = "\n".join(message.text for message in run.sent[0].messages)
            holds_passages(prompt.replace(question, ""), chunks, relevant)
        else:
            expect.that(not run.sent, NEEDLESS_CALL)
        if sources:
            expect.equal(run.value["text"], reply, GOOD_REPLY_LOST)
            expect.equal(run.value["sources"], sources, WRONG_SOURCES)
        else:
            expect.equal([run.value["text"], run.value["sources"]], [no_answer, []], UNCHECKED)


def holds_passages(prompt: str, chunks: dict[str, str], relevant: list[str]) -> None:
    for text, source in chunks.items():
        before, found, after = prompt.partition(text.strip())
        expect.that(bool(found) == (text in relevant), WRONG_PASSAGES, got=prompt)
        if found:
            before, label, gap = before.rpartition(f"[{source}]")
            expect.that(label and not re.search(r"\w", gap), WRONG_PASSAGES, got=prompt)
            prompt = before + after
    expect.that(len(re.findall(r"\w+", prompt)) > 2, NO_INSTRUCTIONS)


@visible("store", points=1.5)
def splits_the_articles(student: Student) -> None:
    """The articles are stored in short chunks that know their source"""
    texts = list(CHUNKS)
    stores(student, {"short": "\n\n".join(texts), "long": " ".join(reversed(texts))})


@visible("retrieve", points=1.5)
def best_chunks(student: Student) -> None:
    """Up to three chunks come back, and none below the score"""
    store = store_of(student, CHUNKS, student.call("WordCounts"))
    retrieves(student, store, QUESTION, [0.1, 0.5, 0.9])


@visible("answer", points=1.5)
def cited_answer(student: Student) -> None:
    """The model gets the passages, and its cited answer comes back with its sources"""
    store = store_of(student, CHUNKS, student.call("WordCounts"))
    reply = "Three days [shipping], and then five [returns] to your card [returns]."
    answers(student, store, CHUNKS, QUESTION, 0.1, {reply: ["shipping", "returns"]})


@visible("answer", points=1.5)
def gives_up(student: Student) -> None:
    """It gives up without a relevant chunk, without a citation, and on a false one"""
    store = store_of(student, CHUNKS, student.call("WordCounts"))
    answers(student, store, CHUNKS, "Do you sell tea?", 0.1, {"We do [returns].": []})
    replies = ["Five days.", "Five days [returns], or ten [care]."]
    answers(student, store, CHUNKS, QUESTION, 0.1, {reply: [] for reply in replies})
