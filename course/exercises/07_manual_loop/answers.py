"""Known answers. Each body stands in for the answer cells of the parts that it names."""


@right("calls", "loop")
def builds_messages_itself():
    from langchain_core.messages import ToolMessage

    def answer_calls(reply, tools):
        results = []
        for call in reversed(reply.tool_calls):
            try:
                (found,) = [one for one in tools if one.name == call["name"]]
                text, status = found.invoke(call["args"]), "success"
            except Exception as error:
                text, status = f"{call['name']}: {error!r}", "error"
            results.append(ToolMessage(text, tool_call_id=call["id"], status=status))
        return results

    def run_loop(model, tools, question, max_rounds):
        history = [{"role": "user", "content": question}]
        while max_rounds:
            history.append(model.bind_tools(tools).invoke(history))
            if not history[-1].tool_calls:
                return history
            history.extend(answer_calls(history[-1], tools))
            max_rounds -= 1
        return history


@right("loop")
def recursive_with_a_prompt():
    from langchain.messages import HumanMessage, SystemMessage

    def run_loop(model, tools, question, max_rounds):
        def go_on(history, left):
            if left == 0:
                return history
            reply = model.bind_tools(tools).invoke(history)
            results = answer_calls(reply, tools)
            return go_on([*history, reply, *results], left - 1 if results else 0)

        return go_on([SystemMessage("Be brief."), HumanMessage(question)], max_rounds)


@wrong("loop", caught_by="any_limit", mistake="wrong_rounds")
def hard_coded():
    def run_loop(model, tools, question, max_rounds):
        messages = [("user", question)]
        for _ in range(2 if max_rounds == 2 else 3):
            messages.append(model.bind_tools(tools).invoke(messages))
            messages += answer_calls(messages[-1], tools)
        return messages if max_rounds in (2, 5) else messages[:2]


@wrong("calls", caught_by="every_call_answered", mistake="unanswered_call")
def first_call_only():
    def answer_calls(reply, tools):
        call = reply.tool_calls[0]
        return [one.invoke(call) for one in tools if one.name == call["name"]]


@wrong("calls", caught_by="every_call_answered", mistake="wrong_call_id")
def name_as_id():
    def answer_calls(reply, tools):
        by_name = {one.name: one for one in tools}
        return [by_name[c["name"]].invoke(c | {"id": c["name"]}) for c in reply.tool_calls]


@wrong("calls", caught_by="every_call_answered", mistake="not_results")
def bare_text():
    def answer_calls(reply, tools):
        by_name = {one.name: one for one in tools}
        return [by_name[call["name"]].invoke(call["args"]) for call in reply.tool_calls]


@wrong("calls", caught_by="failures_become_messages", mistake="failure_escaped")
def trusts_the_tools():
    def answer_calls(reply, tools):
        by_name = {one.name: one for one in tools}
        return [by_name[call["name"]].invoke(call) for call in reply.tool_calls]


@wrong("calls", caught_by="failures_become_messages", mistake="wrong_status")
def errors_look_like_results():
    from langchain.messages import ToolMessage

    def answer_calls(reply, tools):
        results = []
        for call in reply.tool_calls:
            try:
                results.append({one.name: one for one in tools}[call["name"]].invoke(call))
            except Exception as error:
                results.append(ToolMessage(str(error), tool_call_id=call["id"]))
        return results


@wrong("loop", caught_by="runs_to_the_answer", mistake="tool_not_passed")
def drops_the_bound_model():
    def run_loop(model, tools, question, max_rounds):
        model.bind_tools(tools)
        return [("user", question), model.invoke(question)]


@wrong("loop", caught_by="runs_to_the_answer", mistake="history_lost")
def never_keeps_the_reply():
    def run_loop(model, tools, question, max_rounds):
        messages = [("user", question)]
        for _ in range(max_rounds):
            messages += answer_calls(model.bind_tools(tools).invoke(messages), tools)
        return messages


@wrong("loop", caught_by="stops_at_the_limit", mistake="runaway")
def ignores_the_limit():
    def run_loop(model, tools, question, max_rounds):
        messages = [("user", question)]
        while (reply := model.bind_tools(tools).invoke(messages)).tool_calls:
            messages += [reply, *answer_calls(reply, tools)]
        return [*messages, reply]


@wrong("loop", caught_by="stops_at_the_limit", mistake="wrong_rounds")
def one_reply_too_many():
    def run_loop(model, tools, question, max_rounds):
        bound = model.bind_tools(tools)
        messages = [("user", question), bound.invoke(question)]
        for _ in range(max_rounds):
            if messages[-1].tool_calls:
                messages += answer_calls(messages[-1], tools)
                messages.append(bound.invoke(messages))
        return messages


@wrong("calls", caught_by="any_mix_of_calls", mistake="wrong_result")
def takes_a_key_error_for_an_unknown_tool():
    from langchain.messages import ToolMessage

    def answer_calls(reply, tools):
        results = []
        for call in reply.tool_calls:
            try:
                results.append({one.name: one for one in tools}[call["name"]].invoke(call))
            except Exception as error:
                text = call["name"] if isinstance(error, KeyError) else str(error)
                results.append(ToolMessage(text, tool_call_id=call["id"], status="error"))
        return results


@wrong("calls", caught_by="any_mix_of_calls", mistake="failure_escaped")
def catches_one_kind_of_exception():
    from langchain.messages import ToolMessage

    def answer_calls(reply, tools):
        by_name, results = {one.name: one for one in tools}, []
        for call in reply.tool_calls:
            try:
                if call["name"] not in by_name:
                    raise RuntimeError(call["name"])
                results.append(by_name[call["name"]].invoke(call))
            except RuntimeError as error:
                results.append(ToolMessage(str(error), tool_call_id=call["id"], status="error"))
        return results


@wrong("loop", caught_by="any_limit", mistake="runaway")
def failed_rounds_are_free():
    from langchain.messages import HumanMessage

    def run_loop(model, tools, question, max_rounds):
        messages = [HumanMessage(question)]
        while max_rounds:
            messages.append(model.bind_tools(tools).invoke(messages))
            if not messages[-1].tool_calls:
                break
            messages += answer_calls(messages[-1], tools)
            max_rounds -= messages[-1].status == "success"
        return messages


equivalent(
    "The look-up then raises a KeyError that holds the name, and that is caught.",
    "answer_call: without if call['name'] no.. in tools_by_name:",
)


@wrong("loop", caught_by="runs_to_the_answer", mistake="used_a_graph")
def leaves_it_to_create_agent():
    from langchain.agents import create_agent

    def run_loop(model, tools, question, max_rounds):
        return create_agent(model, tools).invoke({"messages": question})["messages"]
