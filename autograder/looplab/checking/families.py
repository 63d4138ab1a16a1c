"""Mistakes that are told from evidence alone, in families. No check needs to name one."""

from dataclasses import replace

from looplab.checking import mistakes
from looplab.checking.mistakes import Mistake
from looplab.i18n import N_

BY_CLUE = {
    mistake.code: mistake
    for mistake in (
        Mistake(
            "moved_import",
            N_("That import is from an older LangChain, or from the wrong module."),
            N_("Import the name from the module where it lives now."),
        ),
        Mistake(
            "bad_route",
            N_("A router returned something that is not one of its destinations."),
            N_("On every branch, return a node's name or `END`, or a key of the edge's mapping."),
        ),
        Mistake(
            "node_returns_label",
            N_("A node returned the name of a destination, as a router does."),
            N_("Give a router to `add_conditional_edges`, not to `add_node`."),
        ),
        Mistake(
            "node_returns_no_patch",
            N_("A node returned something other than a dictionary of updates."),
            N_("Return a dictionary with the keys of the state that the node changes."),
        ),
        Mistake(
            "hidden_by_annotation",
            N_("The state has that key, but the type on the function's parameter hides it."),
            N_("A node gets only the keys of the type that it names. Name your own state there."),
        ),
        Mistake(
            "not_decisions",
            N_("`HumanInTheLoopMiddleware` was resumed with a value that it cannot read."),
            N_("It takes a dictionary with a list of `decisions`, each with its `type`."),
        ),
        Mistake(
            "tool_as_text",
            N_("The list of tools holds a string in place of a tool."),
            N_("Write the tool's name without quotes."),
        ),
        mistakes.TOOL_NODE_NAME,
        # The rest raise nothing, so they are named only when a check fails.
        Mistake(
            "unknown_route",
            N_("The graph was sent to a node that it does not have, so that path just ended."),
            N_("Compare what your router or `goto` gives with the names in `add_node`."),
        ),
        Mistake(
            "edge_beside_goto",
            N_("A node returned a `Command` with `goto`, and an edge from that node ran as well."),
            N_("`goto` adds to a node's edges. Remove the edge, and use `goto` on every branch."),
        ),
    )
}

BY_MESSAGE = {
    r"^ValueError: Graph must have an entrypoint": Mistake(
        "no_entry",
        N_("No edge leaves `START`, so the graph has nowhere to begin."),
        N_("Add an edge from `START` to the first node."),
    ),
    r"^ValueError: (Found edge \w+ at unknown node|At .* unknown target)": Mistake(
        "unknown_node",
        N_("An edge names a node that the graph does not have."),
        N_("Edges take names, as strings. Compare them with the names in `add_node`."),
    ),
    r"^ValueError: (Node|Branch with name) .* (already (present|exists)|is reserved)": Mistake(
        "name_taken",
        N_("A node or a router was added under a name that is taken."),
        N_("Add each one once, and create the `StateGraph` in the function that builds it."),
    ),
    r"^TypeError: Expected a Runnable, callable or dict": Mistake(
        "not_a_function",
        N_("Something that cannot be called was given as a node, a router or a step."),
        N_("Pass the function itself: its name, with no quotes and no brackets."),
    ),
    r"^TypeError: Invalid checkpointer": Mistake(
        "not_a_checkpointer",
        N_("What was given as the checkpointer is not one."),
        N_("Pass a checkpointer object, not its class and not a store."),
    ),
    r"Message' object (is not subscriptable|has no attribute 'get')": (
        Mistake(
            "message_as_dict",
            N_("A message was read like a dictionary, and it is an object."),
            N_("Read its parts with a dot: `message.text`, `message.tool_calls`."),
        )
    ),
    r"^AttributeError: 'dict' object has no attribute": Mistake(
        "dict_as_object",
        N_("A dictionary was read like an object."),
        N_("Use square brackets: a result, a state and a tool call are dictionaries."),
    ),
    r"""concatenate str \(not "(int|float)"|for \+: '(int|float)' and 'str'(?!\w)""": (
        Mistake(
            "text_plus_number",
            N_("Text and a number were joined with `+`."),
            N_("Put the number in an f-string, or turn it into text with `str`."),
        )
    ),
    r"Input to \w*PromptTemplate is missing variables|^KeyError: .*\n.*\.format\(": Mistake(
        "text_as_template",
        N_("A template has a name in braces that got no value. Braces in any text count as one."),
        N_("Pass text that comes from outside as a value or a message, never as the template."),
    ),
}

WRONG_PARAMETERS = Mistake(
    "wrong_parameters",
    N_("A function of yours does not take the arguments that it is called with."),
    N_("Compare its parameters with the statement. A node or a router takes the state."),
)
NEVER_BOUND = Mistake(
    mistakes.TOOL_NOT_PASSED.code,
    N_("Your code called the model with no tools bound, so it could not ask for any."),
    N_("Call the model that `bind_tools` returns: `model` itself stays as it was."),
)
PRINTED = {
    mistake: replace(mistake, next_step=N_("Return the value; `print()` only shows it to you."))
    for mistake in (mistakes.RETURNS_NOTHING, mistakes.TOOL_RETURNS_NOTHING)
}
