"""The visible checks and the hints of exercise 4."""

from looplab.checking import (
    Mistake,
    Run,
    Student,
    call,
    expect,
    mistakes,
    visible,
)
from looplab.checking.mistakes import Failure
from looplab.checking.wire import Remote

HINTS = {
    "tool": [
        "Define the tool inside `make_deep_search`, and return the tool without calling it.",
        "Keep the count in a variable of `make_deep_search`, so that each tool has its own.",
        "An inner function can change that variable once it declares it `nonlocal`.",
    ],
    "run": [
        "The limit belongs to the run: `invoke` takes a `config` dictionary after its input.",
        "At the limit, `invoke` raises `GraphRecursionError`, which is in `langgraph.errors`.",
        "Put `invoke` in a `try`, and name that one exception in the `except`.",
    ],
    "smallest": [
        "Each run of a node is a step. Which nodes run in a round, and which for the answer?",
        "Run the cell under “Try it” with 1, 2 and 3 rounds, and note the first limit that works.",
        "A run that uses up its very last step counts as having hit the limit.",
    ],
}

SEARCH = call("search", query="volcanoes")

NOT_A_TOOL = Mistake(
    "not_a_tool",
    "`make_deep_search` did not return a tool named `deep_search`.",
    "Define the tool under that name inside the function, and return it without calling it.",
)
NOT_NONLOCAL = Mistake(
    "not_nonlocal",
    "The tool assigns to a variable from outside it, so Python takes it for a new, local one.",
    "Look up what the `nonlocal` statement does.",
)
NO_STATUS = Mistake(
    "no_status",
    "The tool's text starts with neither `PARTIAL` nor `COMPLETE`.",
    "Put that word first, in capitals, before any text of your own.",
)
COMPLETE_TOO_SOON = Mistake(
    "complete_too_soon",
    "The tool said `COMPLETE` before its call number `calls_needed`.",
    "Follow the count by hand: each tool starts its own, and its first call is number 1.",
)
NOT_FRESH = Mistake(
    "not_fresh",
    "A new tool said `COMPLETE` on its first call, though it needs more calls than that.",
    "Check your comparison, and that the count is created anew inside `make_deep_search`.",
)
STILL_PARTIAL = Mistake(
    "still_partial",
    "The tool said `PARTIAL` on its call number `calls_needed`, or on a later one.",
    "Follow the count by hand: it must last from call to call, whatever the query.",
)
SHARED_COUNTER = Mistake(
    "shared_counter",
    "Making or calling one tool changed the answers of another: they share their count.",
    "Create the count inside `make_deep_search`, not in a global or a default argument.",
)
NOT_THE_ANSWER = Mistake(
    "not_the_answer",
    "The run ended within the limit, but what came back is not the text of its final answer.",
    "Print the result's messages, and see which one is the answer and where its text is.",
)
GAVE_UP = Mistake(
    "gave_up",
    "The limit was enough for this run, yet `None` came back.",
    "Pass `limit` on unchanged, return the answer, and see that no `except` hides another error.",
)
PAST_THE_LIMIT = Mistake(
    "past_the_limit",
    "The run went on to its answer, although the limit was too small for that.",
    "Pass `limit` on unchanged, as `recursion_limit` at the top level of `config`.",
)
NOT_NONE = Mistake(
    "not_none",
    "The run hit its limit, and something other than `None` came back.",
    "Return `None` itself, so that the caller cannot take it for an answer.",
)
ERROR_SWALLOWED = Mistake(
    "error_swallowed",
    "The run failed for a reason other than the limit, and your function hid the exception.",
    "Catch only the exception that means that the limit was hit.",
)
ONE_STEP_SHORT = Mistake(
    "one_step_short",
    "That is how many steps the run takes, but a run that uses its very last step hits the limit.",
    "Try your figure with `run_with_limit`, and raise it until an answer comes back.",
)
WRONG_LIMIT = Mistake(
    "wrong_limit",
    "That is not the smallest limit that allows these rounds and an answer, as an `int`.",
    "Find it by trial for 1, 2 and 3 rounds, then write the pattern as a formula.",
)
RAN_AN_AGENT = Mistake(
    "ran_an_agent",
    "`smallest_limit` ran an agent to find its figure.",
    "Find the pattern by trial in another cell, and write it here as a formula.",
)
LIMIT_CHANGED = Mistake(
    "limit_changed",
    "The run's recursion limit was not the `limit` that your function was given.",
    "Pass `limit` on unchanged, as `recursion_limit` at the top level of `config`.",
)


def new_search(student: Student, calls_needed: int) -> Remote:
    tool = student.call("make_deep_search", calls_needed)
    expect.that(isinstance(tool, Remote), NOT_A_TOOL, got=repr(tool))
    # create_agent takes a plain function too, and names the tool after it.
    attribute = "__name__" if tool.type_name == "function" else "name"
    name = student.make("builtins:getattr", tool, attribute, tool.type_name)
    expect.equal(name, "deep_search", NOT_A_TOOL)
    return tool


def answers_calls(student: Student, tool: Remote, calls_needed: int, *numbers: int) -> None:
    """Make this tool's calls of these numbers. Some queries repeat, and one is empty."""
    queries = [student.word(), student.draw.phrase(), ""]
    try:
        texts = list(student.use_tool_on(tool, [queries[n // 2 % 3] for n in numbers]))
    except Failure:
        if (error := student.last.error) and error.kind == "UnboundLocalError":
            raise Failure(NOT_NONLOCAL, error=error) from None
        raise
    for number, text in zip(numbers, texts, strict=True):
        status = "COMPLETE" if number >= calls_needed else "PARTIAL"
        if not text.startswith(status):
            too_soon = NOT_FRESH if number == 1 else COMPLETE_TOO_SOON
            mistake = STILL_PARTIAL if status == "COMPLETE" else too_soon
            known = text.startswith(("PARTIAL", "COMPLETE"))
            asked = f"make_deep_search({calls_needed}), call {number}"
            raise Failure(
                mistake if known else NO_STATUS, asked=asked, expected=status, got=repr(text)
            )


def completes_after(student: Student, calls_needed: int) -> None:
    tool = new_search(student, calls_needed)
    answers_calls(student, tool, calls_needed, *range(1, 2 * calls_needed + 2))


def keeps_own_count(student: Student, first_needs: int, second_needs: int) -> None:
    """The second tool is made and used while the first is half way."""
    try:
        first = new_search(student, first_needs)
        answers_calls(student, first, first_needs, 1)
        second = new_search(student, second_needs)
        answers_calls(student, second, second_needs, *range(1, second_needs + 2))
        answers_calls(student, first, first_needs, *range(2, first_needs + 1))
    except Failure as failure:
        # They share a count only if each of them counts well alone.
        completes_after(student, first_needs)
        completes_after(student, second_needs)
        raise Failure(SHARED_COUNTER, **vars(failure.evidence)) from None


def searching_agent(student: Student, script: object, *tools: Remote) -> Remote:
    return student.agent(script, student.tool("search", "PARTIAL", query="string"), *tools)


def limited_run(student: Student, agent: Remote, question: str, limit: int) -> Run:
    run = student.observe("run_with_limit", agent, question, limit)
    expect.question_unchanged(run, question)
    expect.started_afresh(run)
    # A run's first request holds only the question.
    expect.that(sum(len(sent.messages) == 1 for sent in run.sent) < 2, mistakes.RAN_AGAIN)
    return run


def answers_within(student: Student, agent: Remote, question: str, limit: int, reply: str) -> Run:
    run = limited_run(student, agent, question, limit)
    expect.that(run.value is not None, GAVE_UP, expected=repr(reply), got=repr(None))
    expect.equal(run.value, reply, NOT_THE_ANSWER)
    return run


def stops_at(
    student: Student,
    agent: Remote,
    question: str,
    limit: int,
    reply: str | None = None,
    mistake: Mistake = PAST_THE_LIMIT,
) -> Run:
    """`reply` is the answer that lies beyond the limit, and `mistake` the cause of reaching it."""
    run = limited_run(student, agent, question, limit)
    expect.equal(run.value, None, mistake if run.value == reply else NOT_NONE)
    return run


def passes_error_on(student: Student, agent: Remote, question: str, kind: str) -> None:
    run = student.attempt("run_with_limit", agent, question, 10)
    if run.error is None:
        expect.question_sent(run, question)
        raise Failure(ERROR_SWALLOWED, expected=kind, got=repr(run.value))
    if run.error.kind != kind:
        expect.no_error(run)
    expect.model_calls(run, 1)


def gives_smallest(student: Student, *all_rounds: int) -> None:
    for rounds in all_rounds:
        run, limit = student.observe("smallest_limit", rounds), 2 * rounds + 2
        expect.that(not run.path, RAN_AN_AGENT)
        is_short = run.value == limit - 1 and rounds
        expect.equal(run.value, limit, ONE_STEP_SHORT if is_short else WRONG_LIMIT)
        expect.shape(run.value, int, mistake=WRONG_LIMIT)


@visible("tool", points=1)
def partial_then_complete(student: Student) -> None:
    """The tool says `PARTIAL`, and `COMPLETE` from the right call on"""
    completes_after(student, 3)


@visible("tool", points=1)
def own_count(student: Student) -> None:
    """Each tool keeps its own count"""
    keeps_own_count(student, 3, 3)


@visible("run", points=1)
def answer_within_limit(student: Student) -> None:
    """A run within the limit gives its answer"""
    answers_within(
        student, student.agent(["Etna is active."]), "Search for volcanoes.", 10, "Etna is active."
    )


@visible("run", points=1)
def none_at_limit(student: Student) -> None:
    """A run that hits the limit gives `None`"""
    agent = searching_agent(student, [*[SEARCH] * 4, "Etna is active."])
    stops_at(student, agent, "Search for volcanoes.", 1, "Etna is active.", mistakes.LIMIT_IGNORED)


@visible("run", points=1)
def other_errors_pass(student: Student) -> None:
    """An exception from a tool gets through"""
    error = {"error": "The search service is down.", "kind": "ValueError"}
    agent = student.agent([SEARCH], student.tool("search", error, query="string"))
    passes_error_on(student, agent, "Search for volcanoes.", "ValueError")


@visible("smallest", points=1)
def smallest_for_few_rounds(student: Student) -> None:
    """`smallest_limit` is just enough for the rounds and the answer"""
    gives_smallest(student, 3, 1)
