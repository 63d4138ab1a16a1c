"""The hidden checks of exercise 12."""

from checks import (
    NOT_THE_REPLY,
    chats,
    keeps_notes,
    new_store,
    turn,
    was_saved,
    was_sent,
    was_told,
)

from looplab.checking import Student, expect, hidden
from looplab.checking.shortcuts import saving_once, set_script


@hidden(points=1)
def many_notes(student: Student) -> None:
    """A user can have many notes, however alike"""
    draw = student.draw
    user, opening, shared = draw.name(), draw.text(), draw.name()
    alike = [shared, f" {shared}", "", *draw.lookalikes(shared)]
    notes = [*alike, *(opening + word for word in draw.words(50 - len(alike)))]
    names = [*draw.lookalikes(user), *(user + end for end in "2eéж")]
    others = {name: [draw.phrase(), shared] for name in names}
    keeps_notes(student, **{user: notes}, **others, **{user[:4]: []})


@hidden(points=1.5)
def survives_a_restart(student: Student) -> None:
    """A new graph on the same storage carries on, with the latest notes in every turn"""
    draw = student.draw
    user, first, last = draw.name(), draw.text(), draw.word()
    notes = [*(draw.phrase() for _ in range(49)), draw.text().strip()]
    model, checkpointer = student.model([draw.phrase()]), student.checkpointer()
    store, history = new_store(student, **{user: notes[-1:]}), draw.history(draw.many())
    graphs = list(student.call_each("build_graph", [(model, checkpointer, store)] * 2))
    thread = student.thread(saving_once(student, graphs[0]))
    was_told(turn(thread, user, first), notes[-1:], [])
    was_saved(student, checkpointer)
    list(student.call_each("save_note", [(store, user, note) for note in notes[:-1]]))
    was_told(turn(thread, user, first), notes, [])
    run = turn(student.thread(saving_once(student, graphs[1]), thread.id), user, last, *history)
    was_sent(run, first, first, *(message.text for message in history[::2]), last)
    was_told(run, notes, [])


@hidden(points=1.5)
def any_users_and_titles(student: Student) -> None:
    """Each user and title is a conversation of its own, with that user's notes"""
    draw = student.draw
    user, title, middle, note = draw.name(), draw.name() * 4, draw.word(), draw.phrase()
    text, reply, model = draw.text(), draw.text(), student.model([draw.word()])
    checkpointer, store = student.checkpointer(), new_store(student, **{user: [note]})
    graph = student.call("build_graph", model, checkpointer, store)
    was_told(chats(student, graph, user, middle + title, text), [note], [])
    was_saved(student, checkpointer)
    # Each of these meets the first conversation if the id joins, folds, sorts or cuts its parts.
    for other in ((user + middle, title), (user.lower(), middle + title), (middle + title, user)):
        was_told(chats(student, graph, *other, draw.word()), [], [note])
    for other_title in (middle + title.lower(), f"{middle}{title}é"):
        chats(student, graph, user, other_title, draw.word())
    set_script(student, model, [reply])
    run = chats(student, graph, user, middle + title, text, text)
    expect.equal(run.value, reply, NOT_THE_REPLY)
