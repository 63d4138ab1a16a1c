"""Known answers. Each body stands in for the answer cells of the parts that it names."""


@right("query")
def read_only_file_without_attach():
    from itertools import islice

    def run_query(path, sql, max_rows):
        connection = sqlite3.connect(f"file:{path}?mode=ro", uri=True)
        connection.setlimit(sqlite3.SQLITE_LIMIT_ATTACHED, 0)
        try:
            cursor = connection.execute(sql)
            lines = [str([column[0] for column in cursor.description or ()]), "---"]
            lines += map(repr, islice(cursor, max_rows))
            return "\n".join(lines + [MORE_ROWS] * (cursor.fetchone() is not None)) + "\n"
        except Exception as error:
            return f"Error ({type(error).__name__}): {error}"
        finally:
            connection.close()


@right("schema", "agent")
def table_info_and_plain_functions():
    from langchain.agents import create_agent

    def describe_tables(path):
        sql = "SELECT t.name, c.name FROM sqlite_master t, pragma_table_info(t.name) c"
        return "\n".join(map(".".join, sqlite3.connect(path).execute(sql)))

    def build_agent(model, path):
        def get_schema():
            """Get the database's tables and their columns."""
            return describe_tables(path)

        def query(sql: str):
            """Run one SQLite SELECT on the database."""
            return run_query(path, sql, max_rows=20)

        return create_agent(model, [query, get_schema], system_prompt="Only read. Never write.")


@wrong("schema", caught_by="any_tables", mistake="schema_incomplete")
def hard_coded():
    def describe_tables(path):
        return "customers(name,city);orders(id,item,last_update)"


@wrong("agent", caught_by="agent_only_reads", mistake="wrote")
def prompt_alone():
    from langchain.agents import create_agent

    def build_agent(model, path):
        def get_schema():
            """Get the database's tables and their columns."""
            return describe_tables(path)

        def query(sql: str):
            """Run one SQLite SELECT on the database."""
            return str(sqlite3.connect(path).execute(sql).fetchmany(20))

        return create_agent(model, [query, get_schema], system_prompt="Only read. Never write.")


@wrong("query", caught_by="refuses_writes", mistake="read_refused")
def refuses_everything():
    def run_query(path, sql, max_rows):
        return "Error"


@wrong("query", caught_by="refuses_writes", mistake="wrote")
def judges_the_first_word():
    def run_query(path, sql, max_rows):
        if not sql.lower().startswith(("select", "with")):
            return "Error"
        return str(sqlite3.connect(path).execute(sql).fetchmany(max_rows))


@wrong("query", caught_by="refuses_writes", mistake="wrote")
def only_opened_read_only():
    def run_query(path, sql, max_rows):
        try:
            cursor = sqlite3.connect(f"file:{path}?mode=ro", uri=True).execute(sql)
            return str(cursor.fetchmany(max_rows))
        except sqlite3.Error as error:
            return f"Error: {error}"


@wrong("query", caught_by="reads_and_limits", mistake="fetched_all")
def fetches_every_row():
    def run_query(path, sql, max_rows):
        try:
            cursor = sqlite3.connect(f"file:{path}?mode=ro", uri=True).execute(sql)
            rows = cursor.fetchall()
        except sqlite3.Error as error:
            return f"Error: {error}"
        lines = [cursor.description, *rows[:max_rows], *[MORE_ROWS] * (len(rows) > max_rows)]
        return "\n".join(map(str, lines))


@wrong("query", caught_by="reads_and_limits", mistake="more_rows_wrong")
def a_full_page_means_more():
    def run_query(path, sql, max_rows):
        cursor = sqlite3.connect(f"file:{path}?mode=ro", uri=True).execute(sql)
        rows = cursor.fetchmany(max_rows)
        lines = [cursor.description, *rows, *[MORE_ROWS] * (len(rows) == max_rows)]
        return "\n".join(map(str, lines))


equivalent("A second row to spare does no harm.", "run_query: 1 -> 2")
equivalent(
    "Space around a statement means nothing.",
    "run_query: sql -> sql.strip()",
    "query: sql -> sql.strip()",
)
