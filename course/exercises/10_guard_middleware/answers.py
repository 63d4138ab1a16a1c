"""Known answers. Each body stands in for the answer cells of the parts that it names."""


@right("refunds", "cards")
def classes():
    import copy

    from langchain.agents.middleware import AgentMiddleware
    from langchain.messages import SystemMessage, ToolMessage

    class cap_refunds(AgentMiddleware):
        def __init__(self, limit):
            self.limit = limit

        def wrap_tool_call(self, request, handler):
            call = request.tool_call
            if call["name"] != "refund" or call["args"].get("amount", 0) <= self.limit:
                return handler(request)
            return ToolMessage(f"max={self.limit:.2f}", tool_call_id=call["id"], status="error")

    class Masking(AgentMiddleware):
        def wrap_model_call(self, request, handler):
            messages = copy.deepcopy(request.messages)
            for message in messages:
                message.content = mask(message.text)
            if request.system_prompt:
                request = request.override(
                    system_message=SystemMessage(mask(request.system_prompt))
                )
            return handler(request.override(messages=messages))

    def hide_cards():
        return Masking()


@right("agent")
def own_call_limit():
    from langchain.agents import create_agent
    from langchain.agents.middleware import before_model

    def build_agent(model, tools, limit, max_calls):
        @before_model(can_jump_to=["end"])
        def enough(state, runtime):
            kinds = [message.type for message in reversed(state["messages"])]
            replies = kinds[: kinds.index("human")].count("ai")
            return {"jump_to": "end"} if replies >= max_calls else None

        guards = [enough, hide_cards(), cap_refunds(limit)]
        return create_agent(model, tools, system_prompt="Be brief.", middleware=guards)


@wrong("agent", caught_by="any_limits", mistake="call_blocked")
def hard_coded():
    from langchain.agents import create_agent, middleware

    def build_agent(model, tools, limit, max_calls):
        guards = [cap_refunds(100), hide_cards(), middleware.ModelCallLimitMiddleware(run_limit=2)]
        return create_agent(model, tools, middleware=guards)


@wrong("refunds", caught_by="large_refund_refused", mistake="not_middleware")
def no_decorator():
    def cap_refunds(limit):
        return lambda request, handler: handler(request)


@wrong("refunds", caught_by="large_refund_refused", mistake="refund_ran")
def decides_too_late():
    from langchain.agents.middleware import wrap_tool_call

    def cap_refunds(limit):
        @wrap_tool_call
        def guard(request, handler):
            message = handler(request)
            if request.tool_call["args"].get("amount", 0) > limit:
                message.content, message.status = str(limit), "error"
            return message

        return guard


@wrong("refunds", caught_by="only_refunds_above_the_limit", mistake="call_blocked")
def caps_every_tool():
    from langchain.agents.middleware import wrap_tool_call
    from langchain.messages import ToolMessage

    def cap_refunds(limit):
        @wrap_tool_call
        def guard(request, handler):
            amount = request.tool_call["args"].get("amount", 0)
            if isinstance(amount, str) or amount <= limit:
                return handler(request)
            return ToolMessage(str(limit), tool_call_id=request.tool_call["id"], status="error")

        return guard


@wrong("cards", caught_by="model_sees_no_card", mistake="history_masked")
def masks_in_place():
    from langchain.agents.middleware import wrap_model_call

    def hide_cards():
        @wrap_model_call
        def masking(request, handler):
            for message in request.messages:
                message.content = mask(message.content)
            return handler(request)

        return masking


@wrong("cards", caught_by="model_sees_no_card", mistake="card_sent")
def masks_the_last_message_only():
    from langchain.agents.middleware import wrap_model_call

    def hide_cards():
        @wrap_model_call
        def masking(request, handler):
            *earlier, last = request.messages
            last = last.model_copy(update={"content": mask(last.content)})
            return handler(request.override(messages=[*earlier, last]))

        return masking


@wrong("cards", caught_by="model_sees_no_card", mistake="request_damaged")
def copies_lose_their_calls():
    from langchain.agents.middleware import wrap_model_call

    def hide_cards():
        @wrap_model_call
        def masking(request, handler):
            copies = [type(m)(mask(m.content), tool_call_id="") for m in request.messages]
            return handler(request.override(messages=copies))

        return masking


@wrong("agent", caught_by="agent_is_guarded", mistake="runaway")
def no_call_limit():
    from langchain.agents import create_agent

    def build_agent(model, tools, limit, max_calls):
        return create_agent(model, tools, middleware=[cap_refunds(limit), hide_cards()])


@wrong("agent", caught_by="agent_is_guarded", mistake="limit_raised")
def limit_raises():
    from langchain.agents import create_agent, middleware

    def build_agent(model, tools, limit, max_calls):
        bound = middleware.ModelCallLimitMiddleware(run_limit=max_calls, exit_behavior="error")
        return create_agent(model, tools, middleware=[cap_refunds(limit), hide_cards(), bound])


@wrong("cards", caught_by="any_card", mistake="card_sent")
def leaves_the_models_own_messages():
    from langchain.agents.middleware import wrap_model_call

    def hide_cards():
        @wrap_model_call
        def masking(request, handler):
            copies = [
                one if one.type == "ai" else one.model_copy(update={"content": mask(one.content)})
                for one in request.messages
            ]
            return handler(request.override(messages=copies))

        return masking


@wrong("refunds", caught_by="only_refunds_above_the_limit", mistake="call_blocked")
def caps_any_name_with_the_word():
    from langchain.agents.middleware import wrap_tool_call
    from langchain.messages import ToolMessage

    def cap_refunds(limit):
        @wrap_tool_call
        def guard(request, handler):
            call = request.tool_call
            if "refund" in call["name"] and call["args"]["amount"] > limit:
                return ToolMessage(str(limit), tool_call_id=call["id"], status="error")
            return handler(request)

        return guard


@wrong("cards", caught_by="model_sees_no_card", mistake="prompt_unmasked")
def forgets_the_system_prompt():
    from langchain.agents.middleware import wrap_model_call

    def hide_cards():
        @wrap_model_call
        def masking(request, handler):
            copies = [m.model_copy(update={"content": mask(m.content)}) for m in request.messages]
            return handler(request.override(messages=copies))

        return masking


@wrong("agent", caught_by="any_limits", mistake="calls_carried_over")
def limits_the_thread():
    from langchain.agents import create_agent, middleware

    def build_agent(model, tools, limit, max_calls):
        bound = middleware.ModelCallLimitMiddleware(thread_limit=max_calls)
        return create_agent(model, tools, middleware=[cap_refunds(limit), hide_cards(), bound])


@wrong("cards", caught_by="any_card", mistake="request_damaged")
def builds_the_users_messages_anew():
    from langchain.agents.middleware import wrap_model_call

    def masked(message):
        if message.type == "human":
            return type(message)(mask(message.content))
        return message.model_copy(update={"content": mask(message.content)})

    def hide_cards():
        @wrap_model_call
        def guard(request, handler):
            prompt = request.system_message and masked(request.system_message)
            messages = list(map(masked, request.messages))
            return handler(request.override(messages=messages, system_message=prompt))

        return guard


@wrong("agent", caught_by="any_limits", mistake="calls_carried_over")
def resets_its_count_only_at_the_limit():
    from langchain.agents import create_agent
    from langchain.agents.middleware import wrap_model_call
    from langchain.messages import AIMessage

    def build_agent(model, tools, limit, max_calls):
        calls = 0

        @wrap_model_call
        def count(request, handler):
            nonlocal calls
            calls = (calls + 1) % (max_calls + 1)
            return handler(request) if calls else AIMessage("")

        return create_agent(model, tools, middleware=[cap_refunds(limit), hide_cards(), count])


equivalent(
    "A tool's name has no spaces.",
    "refund_guard: call['name'] == 'refund' -> call['name'].strip() == 'refund'",
)
equivalent("It is the default.", "build_agent: without exit_behavior='end'")
equivalent(
    "The ids of a scripted model's calls have no capitals.",
    "refund_guard: call['id'] -> call['id'].lower()",
)
