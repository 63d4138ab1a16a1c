"""Known answers. Each body stands in for the answer cells of the parts that it names."""


@right("server")
def catches_and_locks_each_item():
    from collections import defaultdict

    from fastmcp import FastMCP
    from fastmcp.exceptions import ToolError

    def build_server(warehouse):
        server, locks = FastMCP(), defaultdict(asyncio.Lock)

        async def safely(coroutine):
            try:
                return await coroutine
            except ConnectionError:
                raise ToolError("down") from None

        async def check_stock(item: str) -> dict:
            if (units := await safely(warehouse.count(item))) is None:
                raise ValueError(item)
            return {"units": units}

        async def reserve(item: str, quantity: int) -> str:
            async with locks[item]:
                units = (await check_stock(item))["units"]
                if quantity < 1 or quantity > units:
                    raise ToolError(str(units))
                await safely(warehouse.take(item, quantity))
                return str(await safely(warehouse.count(item)))

        for function in (check_stock, reserve):
            server.tool(function, description=function.__name__)
        return server


@right("agent", "questions")
def no_block_and_a_batch():
    from langchain.agents import create_agent
    from langchain.mcp import MCPAdapter

    async def build_agent(model, server, allowed):
        tools = {tool.name: tool for tool in await MCPAdapter(server).list_tools()}
        return create_agent(model, [tools[name] for name in allowed if name in tools])

    async def ask_all(agent, questions):
        inputs = [{"messages": question} for question in questions]
        states = await agent.abatch(inputs, return_exceptions=True)
        return [None if isinstance(s, Exception) else s["messages"][-1].content for s in states]


@wrong("agent", caught_by="any_server", mistake="not_the_allowed")
def hard_coded():
    from langchain.agents import create_agent
    from langchain.mcp import MCPAdapter

    async def build_agent(model, server, allowed):
        tools = await MCPAdapter(server).list_tools()
        return create_agent(model, [tool for tool in tools if tool.name != "reserve"])


@wrong("server", caught_by="one_last_unit", mistake="oversold")
def a_lock_for_each_call():
    from fastmcp import FastMCP

    def build_server(warehouse):
        server = FastMCP()

        @server.tool
        async def reserve(item: str, quantity: int) -> int:
            async with asyncio.Lock():
                units = await warehouse.count(item)
                assert quantity <= units
                await warehouse.take(item, quantity)
            return units - quantity

        return server


@wrong("server", caught_by="hides_the_outage", mistake="secret_leaked")
def lets_the_exception_out():
    from fastmcp import FastMCP

    def build_server(warehouse):
        server = FastMCP()

        @server.tool
        async def check_stock(item: str) -> int:
            return await warehouse.count(item)

        return server


@wrong("server", caught_by="hides_the_outage", mistake="did_not_fail")
def returns_the_error():
    from fastmcp import FastMCP

    def build_server(warehouse):
        server = FastMCP()

        @server.tool
        async def check_stock(item: str) -> str:
            try:
                return str(await warehouse.count(item))
            except ConnectionError:
                return "down"

        return server


@wrong("questions", caught_by="all_at_once", mistake="one_at_a_time")
def awaits_in_a_loop():
    async def ask_all(agent, questions):
        answers = []
        for question in questions:
            try:
                answers.append((await agent.ainvoke({"messages": question}))["messages"][-1].text)
            except Exception:
                answers.append(None)
        return answers


@wrong("questions", caught_by="all_at_once", mistake="not_run")
def invokes_without_await():
    async def ask_all(agent, questions):
        states = agent.batch([{"messages": one} for one in questions], return_exceptions=True)
        return [None if isinstance(s, Exception) else s["messages"][-1].text for s in states]


equivalent("A bare string is a user's message.", "questions_answer: ('user', question) -> question")
equivalent("It only shows a warning.", "agent_answer: without action='ignore'")
