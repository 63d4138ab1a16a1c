"""The hidden checks of exercise 12."""

from checks import NOT_THE_REPLY, chats, keeps_notes, new_store, turn, was_saved, was_sent, was_told

from looplab.checking import Student, expect, hidden


@hidden(points=1)
def many_notes(student: Student) -> None:
    """A user can have many notes, however alike"""
    user, opening = student.word(), " ".join(student.word() for _ in range(4))
    notes = [f"{opening} {student.word()}" for _ in range(50)]
    keeps_notes(student, **{user: notes, user + student.word(): [student.word()]})


@hidden(points=1.5)
def survives_a_restart(student: Student) -> None:
    """A new graph on the same storage carries on, with the latest notes in every thread"""
    user, old, new, first, second, third = (student.word() for _ in range(6))
    model, checkpointer = student.model([student.word()]), student.checkpointer()
    store = new_store(student, **{user: [old]})
    turn(student, student.call("build_graph", model, checkpointer, store), user, "1", first)
    was_saved(student, checkpointer)
    restarted = student.call("build_graph", model, checkpointer, store)
    student.call("save_note", store, user, new)
    for thread, questions in (("1", [first, second]), ("2", [third])):
        run = turn(student, restarted, user, thread, questions[-1])
        was_sent(run, *questions)
        was_told(run, [old, new], [])


@hidden(points=1.5)
def any_users_and_titles(student: Student) -> None:
    """Each user and title is a conversation of its own, with that user's notes"""
    user, middle, title, note, first, second, reply = (student.word() for _ in range(7))
    model = student.model({second: [reply], "*": [student.word()]})
    checkpointer, store = student.checkpointer(), new_store(student, **{user: [note]})
    graph = student.call("build_graph", model, checkpointer, store)
    chats(student, graph, user, middle + title, first)
    was_saved(student, checkpointer)
    was_told(chats(student, graph, user + middle, title, student.word()), [], [note])
    was_told(chats(student, graph, user, title, student.word()), [note], [])
    run = chats(student, graph, user, middle + title, first, second)
    expect.equal(run.value, reply, NOT_THE_REPLY)
