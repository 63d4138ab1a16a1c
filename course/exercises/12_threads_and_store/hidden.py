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

from looplab.checking import (
    Student,
    expect,
    hidden,
)


@hidden(points=1)
def many_notes(student: Student) -> None:
    """A user can have many notes, however alike"""
    draw = student.draw
    user, opening, shared = draw.name(), draw.text(), draw.name()
    alike = [shared, f" {shared}", *draw.lookalikes(shared)]
    notes = [*alike, *(opening + word for word in draw.words(50 - len(alike)))]
    others = {name: [draw.phrase(), shared] for name in [*draw.lookalikes(user), f"{user}2"]}
    keeps_notes(student, **{user: notes}, **others, **{user[:4]: []})


@hidden(points=1.5)
def survives_a_restart(student: Student) -> None:
    """A new graph on the same storage carries on, with the latest notes in every thread"""
    draw = student.draw
    user, first, second, third = draw.name(), draw.text(), draw.word(), draw.word()
    *old, new = (draw.phrase() for _ in range(50))
    model, checkpointer = student.model([draw.phrase()]), student.checkpointer()
    store, history = new_store(student, **{user: old}), draw.history(draw.many())
    thread = student.thread(student.call("build_graph", model, checkpointer, store))
    was_told(turn(thread, user, first, *history), old, [])
    was_saved(student, checkpointer)
    student.call("save_note", store, user, new)
    run = turn(student.thread(thread.graph), user, third)
    was_sent(run, third)
    was_told(run, [*old, new], [])
    restarted = student.call("build_graph", model, checkpointer, store)
    run = turn(student.thread(restarted, thread.id), user, second)
    was_sent(run, *(message.text for message in history[::2]), first, second)
    was_told(run, [*old, new], [])


@hidden(points=1.5)
def any_users_and_titles(student: Student) -> None:
    """Each user and title is a conversation of its own, with that user's notes"""
    draw = student.draw
    user, title, middle, note = draw.name(), draw.name() * 4, draw.word(), draw.phrase()
    first, second, reply = draw.word(), draw.text(), draw.text()
    model = student.model({second: [reply], "*": [draw.word()]})
    checkpointer, store = student.checkpointer(), new_store(student, **{user: [note]})
    graph = student.call("build_graph", model, checkpointer, store)
    was_told(chats(student, graph, user, middle + title, first), [note], [])
    was_saved(student, checkpointer)
    # Each of these meets the first conversation if the id joins, folds, sorts or cuts its parts.
    for other in ((user + middle, title), (user.lower(), middle + title), (middle + title, user)):
        was_told(chats(student, graph, *other, draw.word()), [], [note])
    for other_title in (middle + title.lower(), f"{middle}{title}2"):
        chats(student, graph, user, other_title, draw.word())
    run = chats(student, graph, user, middle + title, first, second)
    expect.equal(run.value, reply, NOT_THE_REPLY)
