"""The mistakes that students make in any exercise, each with its cause and one next step."""

from dataclasses import dataclass
from typing import Any

from looplab.checking.results import Evidence
from looplab.i18n import N_


@dataclass(frozen=True)
class Mistake:
    """Fixed wording only: it is shown for hidden checks too, so it must not quote an input."""

    code: str
    why: str
    next_step: str


class Failure(Exception):
    """Ends a check. The keywords are fields of `Evidence`."""

    def __init__(self, mistake: Mistake, **evidence: Any) -> None:
        super().__init__(mistake.why)
        self.mistake = mistake
        self.evidence = Evidence(**evidence)


NOT_STARTED = Mistake(
    "not_started",
    N_("This part is not started yet."),
    N_("Replace `raise NotImplementedError()` with your code, then run that cell again."),
)
MISSING_NAME = Mistake(
    "missing_name",
    N_("A name that is needed is not defined."),
    N_("Compare its spelling with the statement, and run the cell that defines or imports it."),
)
UNDEFINED = (NOT_STARTED.code, MISSING_NAME.code)
"""The mistakes that running another cell may mend."""
SYNTAX_ERROR = Mistake(
    "syntax_error",
    N_("Python could not read the cell, so nothing in it was defined."),
    N_("Look for an open bracket, a missing colon or uneven indentation at that line."),
)
SKIPPED = Mistake(
    "skipped",
    N_("A statement that this part needs never ended, or it ended Python itself."),
    N_("Look for a loop that never ends, then restart the kernel and run all cells."),
)
RAISED = Mistake(
    "raised",
    N_("Your code raised an exception."),
    N_("Call it yourself in a new cell, and read the error from its last line up."),
)
RETURNS_NOTHING = Mistake(
    "returns_nothing",
    N_("The function returned nothing."),
    N_("End every branch with `return`, and see that the value there is not `None`."),
)
UNEXPECTED_SHAPE = Mistake(
    "unexpected_shape",
    N_("The result does not have the form that the statement describes."),
    N_("Print what your code returns, and compare its type and keys with the statement."),
)
CHECK_BROKE = Mistake(
    "check_broke",
    N_("The check itself failed, so this is no verdict on your code."),
    N_("If your code returns what the statement describes, tell your instructor."),
)
WRONG_VALUE = Mistake(
    "wrong_value",
    N_("The result is not what the statement asks for."),
    N_("Read this part of the statement again, and try your code on an input of your own."),
)
TEXT_ALTERED = Mistake(
    "text_altered",
    N_("A text was trimmed, cut short or put in other capitals on its way through your code."),
    N_("Pass it on exactly as it is."),
)
MESSAGE_FOR_TEXT = Mistake(
    "message_for_text",
    N_("A whole message came back where its text is wanted."),
    N_("A message is an object. Return its `text`."),
)

# Tools
EMPTY_TEXT = Mistake(
    "empty_text",
    N_("The tool had no answer and returned empty text, which tells the model nothing."),
    N_("Return a sentence that says what could not be done."),
)
NO_DOCSTRING = Mistake(
    "no_docstring",
    N_("A tool has no docstring, and that is the description which the model reads."),
    N_("Add one sentence, as the function's first line, that says what the tool is for."),
)
TOOL_RETURNS_NOTHING = Mistake(
    "tool_returns_nothing",
    N_("The tool returned nothing, so the model was given “null”."),
    N_("Return text on every branch, also when there is no answer to give."),
)
TOOL_NOT_PASSED = Mistake(
    "tool_not_passed",
    N_("The model was not offered a tool that it needed, so it answered without it."),
    N_("Defining a tool is not enough: see that it is in the list you give, under that name."),
)
TOOL_CALLED_DIRECTLY = Mistake(
    "tool_called_directly",
    N_("A tool was called like a function, but `@tool` has turned it into an object."),
    N_("Run a tool with its `invoke` method. In a list of tools, write just its name."),
)
TOOL_SHADOWED = Mistake(
    "tool_shadowed",
    N_("A variable named `tool` has replaced the `@tool` decorator."),
    N_("Rename that variable (often it is a loop's), then run the import of `tool` again."),
)
ASYNC_TOOL = Mistake(
    "async_tool",
    N_("The tool is `async`, and `invoke` cannot wait for it."),
    N_("Define it with a plain `def`."),
)
TOOL_RAISED = Mistake(
    "tool_raised",
    N_("A tool raised an exception, and that ends the whole run."),
    N_("Mend the line if it has a slip. If the input is at fault, return text that says so."),
)
TOOL_REJECTED_ARGUMENTS = Mistake(
    "tool_rejected_arguments",
    N_("A tool call came back as an error in place of a result."),
    N_("Compare the tool's name, parameters and their types with the statement."),
)
TOOLS_NOT_A_LIST = Mistake(
    "tools_not_a_list",
    N_("`tools` must be a list of tools. A `ToolNode` or a lone tool does not fit there."),
    N_("Pass a plain list; `create_agent` builds the tool node itself."),
)

# Building and running an agent
MODEL_IGNORED = Mistake(
    "model_ignored",
    N_("Your code uses a model or an agent of its own in place of the one that it was given."),
    N_("Use the one that arrives as a parameter, so that the caller chooses it."),
)
PROMPT_KEYWORD = Mistake(
    "prompt_keyword",
    N_("`create_agent` has no `prompt` parameter; older tutorials use that name."),
    N_("The parameter is called `system_prompt`."),
)
LEGACY_AGENT = Mistake(
    "legacy_agent",
    N_("`AgentExecutor` and its helpers left `langchain.agents` in LangChain 1.0."),
    N_("Use `create_agent`, which runs the loop itself."),
)
NOT_AN_AGENT = Mistake(
    "not_an_agent",
    N_("The function did not return something that can be run."),
    N_("Return the agent itself. A `StateGraph` becomes one when you `compile()` it."),
)
INPUT_NOT_A_DICT = Mistake(
    "input_not_a_dict",
    N_("The graph's input is a string or a bare list, where it needs a dictionary."),
    N_("An agent's input is a dictionary with the key `messages`."),
)
NO_QUESTION = Mistake(
    "no_question",
    N_("The model got no messages. An agent ignores any key but `messages` in silence."),
    N_("Put the question in a list under the key `messages`."),
)
OTHER_QUESTION = Mistake(
    "other_question",
    N_("The model was not sent the question that your function was given."),
    N_("Use the function's parameter as the content of the user's message."),
)
LIMIT_IN_CREATE_AGENT = Mistake(
    "limit_in_create_agent",
    N_("`recursion_limit` belongs to a run, and `create_agent` does not take it."),
    N_("Put it in the `config` dictionary of `invoke`."),
)
LIMIT_IGNORED = Mistake(
    "limit_ignored",
    N_(
        "The limit never reached the run. As a keyword of `invoke`, or under `configurable`, "
        "it is ignored in silence."
    ),
    N_("Put `recursion_limit` at the top level of the `config` dictionary."),
)
LIMIT_HIT = Mistake(
    "limit_hit",
    N_("The run reached its recursion limit, and the `GraphRecursionError` got out."),
    N_("Check what should happen at the limit, and whether the run needs that many steps."),
)
LIMIT_OF_ITS_OWN = Mistake(
    "limit_of_its_own",
    N_("Your code sets a low recursion limit, which would stop an agent that needs more rounds."),
    N_("Leave `recursion_limit` out: this part must work however long the run is."),
)
RUNAWAY = Mistake(
    "runaway",
    N_("The agent kept going round its loop, so the check stopped it."),
    N_("Find what should end the loop (an answer, a final result, a limit) and why it does not."),
)
NEVER_RAN = Mistake(
    "never_ran",
    N_("The model was never called, so this result did not come from a run."),
    N_("Run what you are given, and take the result from what it returns."),
)
RAN_AGAIN = Mistake(
    "ran_again",
    N_("The model was called more often than one run needs."),
    N_("Run it once and keep the result: each call costs time and money."),
)
NOT_AN_AI_MESSAGE = Mistake(
    "not_an_ai_message",
    N_("Only an `AIMessage` has `tool_calls`, and your code asked another kind of message."),
    N_("Test each message's type before you read its calls."),
)
WRONG_SEQUENCE = Mistake(
    "wrong_sequence",
    N_("The run's messages differ from the expected ones."),
    N_("Find the first step that differs, and ask which part of your code made that message."),
)
WRONG_ENDING = Mistake(
    "wrong_ending",
    N_("The run did not end in the way that the statement describes."),
    N_("Look at the last message, and at what decides to stop there."),
)

# The loop by hand, and graphs
UNANSWERED_CALL = Mistake(
    "unanswered_call",
    N_("A tool call got no result, and a provider rejects such a history with a 400."),
    N_("One message can hold several calls: answer each of them before anything else is added."),
)
WRONG_CALL_ID = Mistake(
    "wrong_call_id",
    N_("A tool result carries an id that belongs to no open call."),
    N_("Give each result, as `tool_call_id`, the `id` of the call that it answers."),
)
HISTORY_LOST = Mistake(
    "history_lost",
    N_("Earlier messages were lost on the way to the model."),
    N_("Add to the history, never replace it. In a graph that is the job of `add_messages`."),
)
BARE_MESSAGE = Mistake(
    "bare_message",
    N_("A node's reply never reached the state. A bare message is dropped in silence."),
    N_("Return a patch from the node: a dictionary with a list under `messages`."),
)
TOOL_NODE_NAME = Mistake(
    "tool_node_name",
    N_("`tools_condition` routes to a node named `tools`, and the graph has none."),
    N_("Give the tool node that name, or pass a mapping to `add_conditional_edges`."),
)
NO_AGENT_NODE = Mistake(
    "no_agent_node",
    N_("There is no node named `agent`; older tutorials use that name."),
    N_("The nodes of `create_agent` are `model` and `tools`; in your graph, the names you added."),
)
MISSING_STATE_KEY = Mistake(
    "missing_state_key",
    N_("The state has no such key: it is not declared, or nothing has written it yet."),
    N_("Declare the key in the state's class, and read it with `get` until it has a value."),
)
PARALLEL_WRITES = Mistake(
    "parallel_writes",
    N_("Two nodes wrote the same key in one step, and that key has no reducer."),
    N_("Annotate the key with a reducer that says how to combine the values."),
)
NO_THREAD_ID = Mistake(
    "no_thread_id",
    N_("The graph has a checkpointer, and the run did not say which thread it belongs to."),
    N_("Pass a `thread_id` under `configurable` in the run's `config`."),
)
NO_CHECKPOINTER = Mistake(
    "no_checkpointer",
    N_("The graph has no checkpointer, so there is no saved state to go back to."),
    N_("Pass the checkpointer to `compile()` or `create_agent`."),
)
