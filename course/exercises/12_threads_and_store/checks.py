"""The visible checks and the hints of exercise 12."""

from itertools import takewhile

from looplab.checking import Mistake, Run, Student, Thread, answer, expect, human, mistakes, visible
from looplab.checking.shortcuts import saving_once
from looplab.checking.wire import Remote
from looplab.trace import Message

HINTS = {
    "notes": [
        "A namespace is a tuple of strings. Put the user's name in it.",
        "`put` takes a namespace, a key and a dictionary, and replaces whatever had that key.",
        "`search` returns items, each with a `value`. Look up the default of its `limit`.",
    ],
    "graph": [
        "A key of the input reaches your node only if the state declares it.",
        "Read the notes inside the node, so that each run sees the latest ones.",
        "`compile` takes the checkpointer. With it, and `add_messages`, the node's `messages` "
        "already hold the whole thread.",
    ],
    "chat": [
        "The thread is named in the run's `config`, not in its input.",
        "The checkpointer knows nothing of users: equal ids are one thread. Make the id from both "
        "values, with a character between them that neither can hold.",
    ],
}

NOTES_LOST = Mistake(
    "notes_lost",
    "`notes_of` did not return the text of each note that was saved for that user.",
    "Give each note a key of its own, and mind how many items `search` returns by default.",
)
NOTES_SHARED = Mistake(
    "notes_shared",
    "One user was given another user's note.",
    "Give each user a namespace: a tuple with their exact name. `(user)` is not a tuple.",
)
NOT_TEXTS = Mistake(
    "not_texts",
    "`notes_of` must return a list of strings.",
    "The store returns items. Take the note's text out of each item's `value`.",
)
OUTSIDE_THE_STORE = Mistake(
    "outside_the_store",
    "An empty store had notes, so they are kept somewhere else, where a restart would lose them.",
    "Use the `store` parameter, and no variable or store of your own.",
)
NOTE_NOT_SENT = Mistake(
    "note_not_sent",
    "The model's system message lacks a note that the store had for that user.",
    "Read the user's notes from `store` on every run, and put them all in the system message.",
)
PROMPT_STORED = Mistake(
    "prompt_stored",
    "The system message was saved in the thread, where it piles up and goes stale.",
    "Send it to the model, and return only the reply from the node.",
)
NOT_SAVED = Mistake(
    "no_checkpointer",
    "Nothing was saved in the checkpointer that `build_graph` was given.",
    "Pass that parameter to `compile()`, and make no checkpointer of your own.",
)
THREAD_FORGOTTEN = Mistake(
    "thread_forgotten",
    "The model was not sent exactly the earlier turns of this conversation and the new message.",
    "Send all of `messages`, which needs `add_messages`, and keep one id for one conversation.",
)
THREADS_MIXED = Mistake(
    "threads_mixed",
    "The model was sent messages from another conversation.",
    "Give each pair of user and title a thread id that no other pair can have.",
)
NOT_THE_REPLY = Mistake(
    "not_the_reply",
    "What came back is not the text of the model's latest reply.",
    "The result holds the whole thread: take the text of its last message.",
)

ALLERGY, DIET = "Allergic to peanuts.", "Eats no meat."
FIRST, SECOND, OTHER = "What can I cook tonight?", "Something quicker, please.", "I have two eggs."
REPLY = "Try a lentil soup."


def new_store(student: Student, **notes: list[str]) -> Remote:
    store = student.make("langgraph.store.memory:InMemoryStore")
    rows = [(store, user, text) for user, texts in notes.items() for text in texts]
    list(student.call_each("save_note", rows))
    return store


def keeps_notes(student: Student, **notes: list[str]) -> None:
    store = new_store(student, **notes)
    everyones = {text for texts in notes.values() for text in texts}
    expect.equal(
        texts_of(student.call("notes_of", new_store(student), next(iter(notes)))),
        [],
        OUTSIDE_THE_STORE,
    )
    answers = student.call_each("notes_of", [(store, user) for user in notes])
    for texts, found in zip(notes.values(), map(texts_of, answers), strict=True):
        expect.that(not everyones.difference(texts) & set(found), NOTES_SHARED, got=repr(found))
        expect.equal(sorted(found), sorted(texts), NOTES_LOST)


def texts_of(found: object) -> list[str]:
    expect.shape(found, list, mistake=NOT_TEXTS)
    expect.that(all(isinstance(text, str) for text in found), NOT_TEXTS, got=repr(found))
    return found


def turn(thread: Thread, user: str, text: str, *earlier: Message) -> Run:
    run = thread.run({"messages": [*earlier, Message("human", text)], "user": user})
    expect.question_unchanged(run, text)
    expect.model_calls(run, 1)
    expect.that(all(message.role != "system" for message in run.trace), PROMPT_STORED)
    expect.that(run.trace[-1].role == "ai", mistakes.BARE_MESSAGE)
    sent = sum(message.role != "system" for message in run.sent[0].messages)
    expect.that(len(run.trace) > sent, mistakes.HISTORY_LOST)
    return run


def was_saved(student: Student, checkpointer: object) -> None:
    expect.that(student.peek(checkpointer, "storage"), NOT_SAVED)


def was_told(run: Run, notes: list[str], secrets: list[str]) -> None:
    """Only the system messages that open the request count."""
    opening = takewhile(lambda message: message.role == "system", run.sent[0].messages)
    prompt = " ".join(message.text for message in opening)
    expect.text_without(prompt, *secrets, mistake=NOTES_SHARED)
    for note in notes:
        expect.text(prompt, note, mistake=NOTE_NOT_SENT)


def was_sent(run: Run, *questions: str) -> None:
    """The model got these questions, with a reply between each two, and no others."""
    expect.model_ran(run)
    asked = {message.text for message in run.sent[0].messages if message.role == "human"}
    turns = [pattern for question in questions for pattern in (answer(), human(question))]
    mistake = THREADS_MIXED if len(asked) > len(questions) else THREAD_FORGOTTEN
    expect.sequence(Run(sent=run.sent[:1]), *turns[1:], mistake=mistake)


def chats(student: Student, graph: Remote, user: str, title: str, *texts: str) -> Run:
    """Say the last of `texts`, in a conversation that holds the others."""
    run = student.observe("chat", graph, user, title, texts[-1])
    expect.question_unchanged(run, texts[-1])
    was_sent(run, *texts)
    expect.model_calls(run, 1)
    return run


@visible("notes", points=2)
def notes_by_user(student: Student) -> None:
    """Each user gets back their own notes"""
    keeps_notes(student, ana=[ALLERGY, DIET], luis=["Has no oven."], eva=[])


@visible("graph", points=2)
def remembers_the_thread(student: Student) -> None:
    """The model is sent the thread's earlier turns"""
    checkpointer = student.checkpointer()
    graph = student.call("build_graph", student.model([REPLY]), checkpointer, new_store(student))
    thread = student.thread(saving_once(student, graph))
    turn(thread, "ana", FIRST)
    was_saved(student, checkpointer)
    was_sent(turn(thread, "ana", SECOND), FIRST, SECOND)


@visible("graph", points=1)
def tells_the_notes(student: Student) -> None:
    """The system message holds this user's notes, and no one else's"""
    store = new_store(student, ana=[ALLERGY], luis=[DIET])
    graph = student.call("build_graph", student.model([REPLY]), student.checkpointer(), store)
    was_told(turn(student.thread(graph), "ana", FIRST), [ALLERGY], [DIET])


@visible("chat", points=1)
def separate_conversations(student: Student) -> None:
    """Two users with the same title have separate conversations"""
    checkpointer = student.checkpointer()
    graph = student.call("build_graph", student.model([REPLY]), checkpointer, new_store(student))
    expect.equal(chats(student, graph, "ana", "dinner", FIRST).value, REPLY, NOT_THE_REPLY)
    was_saved(student, checkpointer)
    chats(student, graph, "luis", "dinner", OTHER)
    chats(student, graph, "ana", "dinner", FIRST, SECOND)
