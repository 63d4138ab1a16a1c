"""Known answers. Each body stands in for the answer cells of the parts that it names."""


@right("describe", "count")
def by_class():
    from langchain_core.messages import AIMessage

    def calls_of(message):
        return message.tool_calls if isinstance(message, AIMessage) else []

    def describe(messages):
        return [
            f"{number}. [{m.__class__.__name__}] {m.content or {c['name'] for c in calls_of(m)}}"
            for number, m in enumerate(messages, start=1)
        ]

    def count_tool_calls(messages):
        return len([call for message in messages for call in calls_of(message)])


@right("describe")
def shows_everything():
    def describe(messages):
        return [repr(message) for message in messages]


@wrong("count", caught_by="any_count", mistake="wrong_count")
def hard_coded():
    def count_tool_calls(messages):
        if len(messages) == 2:
            return 0 if messages[1].content else 2
        return {3: 1, 6: 2, 9: 4}.get(len(messages), 0)


@wrong("describe", caught_by="class_names", mistake="returns_nothing")
def prints_the_lines():
    def describe(messages):
        for message in messages:
            print(repr(message))


@wrong("describe", caught_by="class_names", mistake="not_lines")
def one_string():
    def describe(messages):
        return "\n".join(map(repr, messages))


@wrong("describe", caught_by="class_names", mistake="line_count")
def skips_empty_messages():
    def describe(messages):
        return [repr(message) for message in messages if message.content]


@wrong("describe", caught_by="class_names", mistake="no_class_name")
def type_attribute():
    def describe(messages):
        return [f"{m.type}: {m.content or m.tool_calls}" for m in messages]


@wrong("describe", caught_by="class_names", mistake="no_class_name")
def class_by_position():
    def describe(messages):
        classes = ["HumanMessage"] + ["AIMessage", "ToolMessage"] * len(messages)
        return [f"{classes[i]}: {m.content or m.tool_calls}" for i, m in enumerate(messages)]


@wrong("describe", caught_by="content_or_tools", mistake="no_tool_name")
def first_call_only():
    def describe(messages):
        return [f"{type(m).__name__}: {m.content or m.tool_calls[0]['name']}" for m in messages]


@wrong("describe", caught_by="content_or_tools", mistake="no_content")
def loses_the_answer():
    def describe(messages):
        return [f"{type(m).__name__}: {getattr(m, 'tool_calls', m.content)}" for m in messages]


@wrong("describe", caught_by="content_or_tools", mistake="mixed_lines")
def whole_list_in_each_line():
    def describe(messages):
        return [repr(messages) for message in messages]


@wrong("count", caught_by="parallel_calls", mistake="counts_messages")
def counts_messages():
    def count_tool_calls(messages):
        return sum(1 for message in messages if getattr(message, "tool_calls", None))


@wrong("count", caught_by="parallel_calls", mistake="counts_results")
def counts_results():
    def count_tool_calls(messages):
        return sum(message.type == "tool" for message in messages)


@wrong("count", caught_by="calls_over_rounds", mistake="wrong_count")
def first_round_only():
    def count_tool_calls(messages):
        return len(messages[1].tool_calls)


@right("describe")
def content_first_and_cut_short():
    def describe(messages):
        return [
            f"{type(m).__name__}: {m.text[:80] or [call['name'] for call in m.tool_calls]}"
            for m in messages
        ]


@wrong("count", caught_by="any_count", mistake="wrong_count")
def counts_distinct_ids():
    def count_tool_calls(messages):
        return len({call["id"] for one in messages for call in getattr(one, "tool_calls", [])})


equivalent(
    "The layout is free, and content may be cut short.",
    "describe: message.text -> message.text.strip()",
    "describe: message.text -> message.text[:100]",
)
