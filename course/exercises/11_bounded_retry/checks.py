"""The visible checks and the hints of exercise 11."""

from looplab.checking import Mistake, Run, Student, answer, expect, human, mistakes, visible

HINTS = {
    "reducer": [
        "Start from a copy of `old`: `append` and `+=` change the list that they are used on.",
        "Go through `new` one item at a time, and ask whether the result has it already.",
    ],
    "graph": [
        "Design the state first. Which keys grow, and so need a reducer, and which are replaced?",
        "Use a node to write, a node to review, and a conditional edge after the review. A router "
        "only reads the state: whatever it needs, a node must have returned.",
        "Count the drafts in a key of their own, since `objections` skips repeats. The input does "
        "not have that key, so read it with `get` and a default.",
    ],
}

WRONG_MERGE = Mistake(
    "wrong_merge",
    "The result is not the old items followed by the new ones, each once and in order.",
    "A set forgets the order, and `new` may repeat an item of its own.",
)
CHANGED_ARGUMENT = Mistake(
    "changed_argument",
    "The reducer changed a list that it was given, which would rewrite earlier states too.",
    "Build a new list and return that.",
)
NEVER_GIVES_UP = Mistake(
    "runaway",
    "The graph kept asking for drafts, so the check stopped it.",
    "Return a count of the drafts from a node, in a key that the state has, and route on it.",
)
LIMIT_AS_BOUND = Mistake(
    "limit_as_bound",
    "The run ended in `GraphRecursionError`, which loses the draft and the objections.",
    "Leave `recursion_limit` as a safety net, and let your router end the run.",
)
WRONG_DRAFT_COUNT = Mistake(
    "wrong_draft_count",
    "The model did not write until the first approval or, failing that, `max_attempts` times.",
    "Follow your count by hand from the first draft, and keep it in the state, so that each run "
    "starts from nothing.",
)
WRONG_REVIEWS = Mistake(
    "wrong_reviews",
    "The reviewer was not given the text of each draft exactly once.",
    "Call the reviewer in one node, on the latest draft, and put its verdict in the state.",
)
OBJECTION_NOT_SENT = Mistake(
    "objection_not_sent",
    "The model was not sent each earlier draft, followed by its objection as a user's message.",
    "Return both from your nodes under `messages`, and leave the objection's text as it is.",
)
LOOP_IN_A_NODE = Mistake(
    "loop_in_a_node",
    "Several drafts were written within one step, where no stream or checkpoint can see them.",
    "Write one draft in a node, and come back to that node by a conditional edge.",
)
MISSING_KEY = Mistake(
    "missing_key",
    "The final state lacks a key from the statement's table.",
    "Declare the key in the state and return it from a node. Any other key is dropped in silence.",
)
WRONG_STATE = Mistake(
    "wrong_state",
    "The final `draft` and `approved` do not describe the last draft and its review.",
    "Step through a run, and see which node last wrote each of them.",
)
WRONG_OBJECTIONS = Mistake(
    "wrong_objections",
    "`objections` does not hold each different objection once, in order.",
    "Give the key your reducer, and return a list with just the new objection, if there is one.",
)

REQUEST = "Write a slogan for a bakery."
FIRST = "The warmest bread that you can find in the whole town."
REWRITES = {"Make it shorter.": "Warm bread, early.", "Name the town.": "Warm bread for Lima."}


def merges(student: Student, old: list, new: list, merged: list) -> None:
    # The partial keeps the very lists that the reducer gets, so a change to them shows.
    bound = student.make("functools:partial", student.get("add_new"), old, new)
    student.attempt(bound)
    expect.equal(student.call("add_new", old, new), merged, WRONG_MERGE)
    expect.equal(student.peek(bound, "args"), (old, new), CHANGED_ARGUMENT)


def rewrites_for(student: Student, rewrites: dict, max_attempts: int, *runs: list[str]) -> None:
    """The model answers each objection with its rewrite. Each run ends on its last verdict."""
    script = {"*": [FIRST]} | {objection: [draft] for objection, draft in rewrites.items()}
    reviewer = student.call("Reviewer", *(verdict for verdicts in runs for verdict in verdicts))
    graph = student.call("build_graph", student.model(script), reviewer, max_attempts)
    causes = {mistakes.RUNAWAY: NEVER_GIVES_UP, mistakes.LIMIT_HIT: LIMIT_AS_BOUND}
    reviewed = []
    for verdicts in runs:
        drafts = [FIRST, *(rewrites[objection] for objection in verdicts[:-1])]
        run = student.attempt_run(graph, REQUEST)
        expect.no_error(run, causes.get(run.mistake))
        expect.model_ran(run)
        shown = student.peek(reviewer, "drafts")
        once_each = len(shown) == len(reviewed) + len(run.sent)
        expect.that(once_each, WRONG_REVIEWS, got=repr(shown))
        reviewed += drafts
        converses(run, drafts, verdicts)
        expect.equal(shown, reviewed, WRONG_REVIEWS)
        expect.that(max(map(run.path.count, run.path), default=0) >= len(drafts), LOOP_IN_A_NODE)
        ends_with(run, drafts[-1], verdicts)


def converses(run: Run, drafts: list[str], verdicts: list[str]) -> None:
    wanted, written = (f"drafts: {len(items)}" for items in (drafts, run.sent))
    expect.that(wanted == written, WRONG_DRAFT_COUNT, expected=wanted, got=written)
    conversation = [human(REQUEST)]
    for draft, objection in zip(drafts, verdicts[:-1], strict=False):
        conversation += [answer(draft), human(objection)]
    request_kept = any(message.text == REQUEST for message in run.sent[-1].messages)
    expect.that(request_kept, mistakes.HISTORY_LOST)
    last_request = Run(sent=run.sent)
    expect.sequence(last_request, *conversation, mistake=OBJECTION_NOT_SENT)
    if len(verdicts) > 1:
        expect.equal(run.sent[-1].messages[-1].text, verdicts[-2], OBJECTION_NOT_SENT)


def ends_with(run: Run, draft: str, verdicts: list[str]) -> None:
    expect.shape(run.value, dict)
    for key in ("draft", "approved", "objections"):
        expect.that(key in run.value, MISSING_KEY, expected=key, got=", ".join(run.value))
    outcome = {"draft": draft, "approved": not verdicts[-1]}
    expect.equal({key: run.value[key] for key in outcome}, outcome, WRONG_STATE)
    objections = list(dict.fromkeys(filter(None, verdicts)))
    expect.equal(run.value["objections"], objections, WRONG_OBJECTIONS)


@visible("reducer", points=1)
def adds_only_new_items(student: Student) -> None:
    """`add_new` adds what is new, and changes neither list"""
    merges(student, ["b", "a"], ["a", "c"], ["b", "a", "c"])


@visible("graph", points=3)
def rewrites_until_approved(student: Student) -> None:
    """Objections go back to the model until a draft is approved"""
    rewrites_for(student, REWRITES, 5, [*REWRITES, ""])


@visible("graph", points=2)
def gives_up_in_time(student: Student) -> None:
    """A reviewer who never approves gets `max_attempts` drafts"""
    rewrites_for(student, REWRITES, 3, ["Make it shorter."] * 3)
