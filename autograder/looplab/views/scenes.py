"""What to say about each moment of a recorded run, whatever form then shows it."""

import re
from collections import Counter
from dataclasses import dataclass, field

from looplab.checking.results import StudentError
from looplab.i18n import _, ngettext
from looplab.trace import Trace
from looplab.views.conversation import count_messages
from looplab.views.diagram import END, START
from looplab.views.markup import LONGEST_TEXT
from looplab.views.recording import Frame, ModelRequest, Recording, Task
from looplab.views.state import WHOLE, State, describe, messages_in, values_in

# How LangChain's tools and LangGraph's nodes refuse to run without an event loop.
_ONLY_ASYNC = re.compile("does not support sync invocation|No synchronous function provided")


@dataclass(frozen=True)
class Scene:
    title: str
    steps: int
    nodes: tuple[str, ...]
    """The outermost graph's nodes that are active."""
    state: State
    tone: str = ""
    news: str = ""
    notes: list[str] = field(default_factory=list)
    """Sentences, with `code` in backticks."""
    written: Trace = ()
    changes: dict[str, tuple[str, str]] = field(default_factory=dict)
    """Each state key that changed, with its value before (if it had one) and after."""
    requests: list[ModelRequest] = field(default_factory=list)
    error: StudentError | None = None


def scenes_of(run: Recording) -> list[Scene]:
    return [
        _opening(run),
        *((_step if f.tasks else _handing_over)(f) for f in run.frames),
        ending(run),
    ]


def ending(run: Recording) -> Scene:
    tasks = run.frames[-1].tasks.values() if run.frames else ()
    stuck = tuple(task.node for task in tasks if task.update is None)
    if run.outcome == "finished":
        title = _("Step {number}: {nodes}").format(number=run.steps, nodes="END")
        news = _("The run finished. It needs a `recursion_limit` of at least {used}.")
        if any(frame.inside for frame in run.frames):
            news = _("The run finished. A subgraph counts its own steps against the same limit.")
        news = news.format(used=max(1, run.used(run.steps)))
        return Scene(title, run.steps, (END,), run.last, "good", f"✓ {news}")
    if run.outcome == "error":
        news = _("An exception ended the run.")
        if run.error and _ONLY_ASYNC.search(run.error.message):
            news = _("Part of this graph is async. Run it with `await looplab.astep(...)`.")
        return Scene(_("Stopped"), run.steps, stuck, run.last, "bad", f"✗ {news}", error=run.error)
    if run.outcome == "paused":
        if stuck:
            news = _("The run waits for an answer. `Command(resume=...)` continues it.")
        else:
            news = _("The run waits at a breakpoint. `None` as the input continues it.")
        return Scene(_("Paused"), run.steps, stuck, run.last, "wait", f"‖ {news}", _questions(run))
    if run.capped:
        news = _("No `recursion_limit` was set, so the stepper stopped the run at {limit} steps.")
    else:
        news = _("`GraphRecursionError`: the limit of {limit} was reached before the run ended.")
    news = news.format(limit=run.limit)
    inner = _("It was the graph inside `{node}` that ran out of steps.")
    notes = [inner.format(node=node) for node in stuck]
    return Scene(_("Stopped"), run.steps, stuck, run.last, "bad", f"✗ {news}", notes)


def usage(run: Recording, steps: int) -> str:
    wording = _("Steps used: {used} of {limit}")
    if run.capped:
        wording = _("Steps used: {used} of {limit} (stepper's cap)")
    return wording.format(used=run.used(steps), limit=run.limit)


def request_summary(request: ModelRequest) -> str:
    count = len(request.messages)
    if request.tools:
        wording = ngettext(
            "The model was sent {count} message and these tools: {tools}",
            "The model was sent {count} messages and these tools: {tools}",
            count,
        )
    else:
        wording = ngettext(
            "The model was sent {count} message", "The model was sent {count} messages", count
        )
    return wording.format(count=count, tools=", ".join(request.tools))


def _opening(run: Recording) -> Scene:
    if run.resumed:
        note = _(
            "The run goes on from its checkpoint. A resumed run gets two steps for free, "
            "so only the later ones count against the limit."
        )
        return Scene(_("Resumed"), 0, (), run.first, notes=[note], changes=_changes({}, run.first))
    written, values = messages_in(run.first), _changes({}, run.first)
    return Scene("START", 0, (START,), run.first, written=written, changes=values)


def _handing_over(frame: Frame) -> Scene:
    sent = messages_in(frame.after)
    wording = _("`{agent}` was sent {messages}:")
    note = wording.format(agent=frame.inside[-1], messages=count_messages(len(sent)))
    if sent == messages_in(frame.before):
        note, sent = (
            _("`{agent}` was sent the whole conversation.").format(agent=frame.inside[-1]),
            (),
        )
    nodes = " › ".join([*frame.inside, "START"])
    title = _("Step {number}: {nodes}").format(number=frame.number, nodes=nodes)
    return Scene(title, frame.number, frame.inside[:1], frame.after, notes=[note], written=sent)


def _step(frame: Frame) -> Scene:
    tasks = list(frame.tasks.values())
    names = [task.node for task in tasks]
    counted = (
        _("{node} ({count} in parallel)").format(node=name, count=count) if count > 1 else name
        for name, count in Counter(names).items()
    )
    nodes = " › ".join([*frame.inside, " + ".join(counted)])
    return Scene(
        title=_("Step {number}: {nodes}").format(number=frame.number, nodes=nodes),
        steps=frame.number,
        nodes=frame.inside[:1] or tuple(names),
        state=frame.after,
        notes=[note for task in tasks for note in _notes(task, bool(frame.inside))],
        written=tuple(message for task in tasks for message in _new_messages(task, frame.before)),
        changes=_changes(frame.before, frame.after),
        requests=[request for task in tasks for request in task.requests],
    )


def _new_messages(task: Task, before: State) -> Trace:
    """A subgraph returns the whole conversation, of which only the end is news."""
    update = dict(task.update or {})
    for key, new in update.items():
        old = before.get(key)
        if isinstance(old, list) and new[: len(old)] == old:
            update[key] = new[len(old) :]
    return messages_in(update)


def _notes(task: Task, in_subgraph: bool) -> list[str]:
    if task.interrupts:
        return [_("`{node}` called `interrupt()`.").format(node=task.node)]
    if task.update is None and in_subgraph:
        wording = _("`{node}` left the subgraph, by `Command.PARENT` or by an exception.")
        return [wording.format(node=task.node)]
    if task.update is None:
        return [_("`{node}` did not finish.").format(node=task.node)]
    if not task.update:
        return [_("`{node}` changed nothing.").format(node=task.node)]
    if not values_in(task.update):
        return []
    wording = _("`{node}` returned `{update}`")
    if task.argument:
        wording = _("`{node}` was sent `{argument}` and returned `{update}`")
    argument, update = _as_code(task.argument or {}), _as_code(task.update)
    return [wording.format(node=task.node, argument=argument, update=update)]


def _as_code(state: State) -> str:
    values = values_in(state)
    pairs = ", ".join(f"{key!r}: {values.get(key, '[…]')}" for key in state)
    return values.get(WHOLE, f"{{{pairs}}}")


def _changes(before: State, after: State) -> dict[str, tuple[str, str]]:
    """A conversation that grows is drawn as messages; any other change to it is pointed out."""
    changes = {}
    for key, new in after.items():
        old = before.get(key)
        if isinstance(new, str):
            if new != old:
                changes[key] = (
                    count_messages(len(old)) if isinstance(old, list) else old or "",
                    new,
                )
        elif isinstance(old, list) and len(new) <= len(old) and new != old:
            rewritten = _("{messages}, rewritten").format(messages=count_messages(len(new)))
            changes[key] = (count_messages(len(old)), rewritten)
    return changes


def _questions(run: Recording) -> list[str]:
    tasks = run.frames[-1].tasks.values() if run.frames else ()
    return [
        _("`{node}` asks: `{question}`").format(
            node=task.node, question=describe(question, LONGEST_TEXT)
        )
        for task in tasks
        for question in task.interrupts
    ]
