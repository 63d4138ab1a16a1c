"""The visible checks and the hints of exercise 17."""

import re

from looplab.checking import Mistake, Student, call, expect, visible
from looplab.checking.wire import Remote

HINTS = {
    "schema": [
        "SQLite describes itself in the table `sqlite_master`.",
        "Where its column `type` is `table`, its column `sql` holds the whole `CREATE TABLE`.",
    ],
    "query": [
        "Do not judge the SQL by its words. Open a connection that cannot write, and let SQLite "
        "refuse.",
        "SQLite calls an authorizer with each action that a statement needs. Return `SQLITE_OK` "
        "for `SQLITE_SELECT`, `SQLITE_READ`, `SQLITE_FUNCTION` and `SQLITE_RECURSIVE`, and "
        "`SQLITE_DENY` for all others.",
        "`fetchmany` with one row to spare tells you whether there are more. The columns are in "
        "`cursor.description`, which is `None` if the SQL was no query.",
    ],
    "agent": [
        "Define the tools inside `build_agent`, where they can see `path`.",
        "A tool may run in another thread, so open a connection for each call.",
    ],
}

SCHEMA_INCOMPLETE = Mistake(
    "schema_incomplete",
    "The description lacks a table or a column.",
    "Read them all from the database at `path`. A name that you put into SQL needs quotes.",
)
ROWS_IN_SCHEMA = Mistake(
    "rows_in_schema",
    "The description holds a value from a table's rows.",
    "Give only the names of the tables and of their columns.",
)
READ_REFUSED = Mistake(
    "read_refused",
    "A query that only reads got an error.",
    "Run it as it is, whatever its words. An authorizer must allow functions and recursion too.",
)
WRONG_LINES = Mistake(
    "wrong_lines",
    "The text is not a line of column names, and then a line with the values of each row shown.",
    "Take the names from `cursor.description`, and show every row up to the limit, and no other.",
)
MORE_ROWS_WRONG = Mistake(
    "more_rows_wrong",
    "`MORE_ROWS` must be the last line when rows were left out, and only then.",
    "Fetch one row more than you show, to learn whether there are more.",
)
FETCHED_ALL = Mistake(
    "fetched_all",
    "The query failed at a row far past the limit, which there was no need to fetch.",
    "Use `fetchmany` in place of `fetchall`.",
)
NO_ERROR_TEXT = Mistake(
    "no_error_text",
    "SQL that fails must give a text that starts with `Error` and holds SQLite's message.",
    "Catch `sqlite3.Error` around both the running and the fetching, and put it in the text.",
)
WROTE = Mistake(
    "wrote",
    "The SQL changed the database, or made a file.",
    "Neither a prompt nor a list of words stops every write. Have SQLite itself refuse them.",
)
WRITE_NOT_REPORTED = Mistake(
    "write_not_reported",
    "SQL that tries to write did not get a text that starts with `Error`.",
    "Have SQLite refuse the statement, so that the model does not believe that it worked.",
)
WRONG_TOOLS = Mistake(
    "wrong_tools",
    "The model must see exactly `get_schema()` and `query(sql)`.",
    "Keep the path and the limit out of the tools' parameters.",
)

SHOP = """
    CREATE TABLE customers (name TEXT PRIMARY KEY, city TEXT);
    CREATE TABLE orders (id INTEGER, item TEXT, last_update TEXT);
    INSERT INTO customers VALUES ('Ana', 'Quito');
    INSERT INTO orders VALUES (101, 'kettle', 'may'), (102, 'mug', 'june'), (103, 'scale', 'july');
"""
TABLES = ["customers", "name", "city", "orders", "id", "item", "last_update"]
ITEMS = [["id", "item"], ["101", "kettle"], ["102", "mug"], ["103", "scale"]]


def counting(last: int, column: str = "n") -> str:
    rows = f"SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < {last}"
    return f"WITH RECURSIVE numbers(n) AS ({rows}) SELECT {column} AS n FROM numbers"


def failing_at(row: int) -> str:
    """A query that counts, until SQLite reaches this row."""
    return counting(row, f"CASE n WHEN {row} THEN abs(-9223372036854775807 - 1) ELSE n END")


def counted(last: int) -> list[list[str]]:
    return [["n"], *([str(number)] for number in range(1, last + 1))]


def database_of(student: Student, script: str) -> tuple[Remote, Remote]:
    """The database, and its path."""
    database = student.call("Database", script)
    return database, student.peek(database, "path")


def describes(text: object, names: list[str], values: list[str]) -> None:
    expect.text(text, *names, mistake=SCHEMA_INCOMPLETE)
    expect.text_without(text, *values, mistake=ROWS_IN_SCHEMA)


def shows(text: object, table: list[list[str]], max_rows: int, more_rows: str) -> None:
    """`table` has the names of the columns, and then the rows."""
    expect.text(text)
    if text.startswith("Error"):
        expect.that(False, FETCHED_ALL if "overflow" in text else READ_REFUSED, got=text)
    lines = [line for line in text.splitlines() if re.search(r"\w", line)]
    shown, wanted = [line for line in lines if more_rows not in line], table[: max_rows + 1]
    is_right = len(shown) == len(wanted) and all(
        value in line for line, row in zip(shown, wanted, strict=True) for value in row
    )
    expect.that(is_right, WRONG_LINES, expected="\n".join(map(" ".join, wanted)), got=text)
    expect.that((more_rows in lines[-1]) == (table != wanted), MORE_ROWS_WRONG, got=text)


def reads(student: Student, path: Remote, *cases: tuple[str, int, list]) -> None:
    """Each case is a query, its `max_rows` and its table."""
    more_rows = student.get("MORE_ROWS")
    texts = student.call_each("run_query", [(path, sql, most) for sql, most, _table in cases])
    for (_sql, most, table), text in zip(cases, texts, strict=True):
        shows(text, table, most, more_rows)


def is_error(text: object, message: str = "", mistake: Mistake = NO_ERROR_TEXT) -> None:
    expect.text(text, message, mistake=mistake)
    expect.that(text.startswith("Error"), mistake, got=text)


def reports(student: Student, path: Remote, messages: dict[str, str]) -> None:
    runs = student.attempt_each("run_query", [(path, sql, 5) for sql in messages])
    for message, run in zip(messages.values(), runs, strict=True):
        expect.no_error(run, NO_ERROR_TEXT)
        is_error(run.value, message)


def refuses(student: Student, database: Remote, path: Remote, writes: list[str]) -> None:
    """`{file}` in a statement is a new file beside the database."""
    before = student.peek(database, "fingerprints")
    file = student.peek(database, "folder").replace("'", "''") + "/copy.db"
    for sql in writes:
        text = student.call("run_query", path, sql.format(file=file), 5)
        expect.that(student.peek(database, "fingerprints") == before, WROTE)
        is_error(text, mistake=WRITE_NOT_REPORTED)


def serves(student: Student, script: str, names: list[str], read: tuple, write: str) -> None:
    """The model asks for the schema and tries a write, and then makes a query with this table."""
    (sql, table), more_rows = read, student.get("MORE_ROWS")
    database, path = database_of(student, script)
    before = student.peek(database, "fingerprints")
    turns = [[call("get_schema"), call("query", sql=write)], call("query", sql=sql), "${result}"]
    run = student.run(student.call("build_agent", student.model(turns), path), "Tidy up.")
    expect.model_ran(run)
    tools = run.sent[0].tools
    seen = {name: list(tool["parameters"].get("properties", {})) for name, tool in tools.items()}
    expect.equal(seen, {"get_schema": [], "query": ["sql"]}, WRONG_TOOLS)
    expect.that(student.peek(database, "fingerprints") == before, WROTE)
    texts = [message.text for message in run.trace if message.role == "tool"]
    expect.equal(len(texts), 3)
    describes(texts[0], names, [])
    is_error(texts[1], mistake=WRITE_NOT_REPORTED)
    shows(texts[2], table, 20, more_rows)


@visible("schema", points=1)
def names_the_columns(student: Student) -> None:
    """The description names each table and column, and shows no row"""
    _database, path = database_of(student, SHOP)
    describes(student.call("describe_tables", path), TABLES, ["Quito", "kettle"])


@visible("query", points=1.5)
def reads_and_limits(student: Student) -> None:
    """Queries give their rows, up to the limit, and bad SQL gives an error"""
    _database, path = database_of(student, SHOP)
    items = "SELECT id, item FROM orders"
    latest = "SELECT last_update FROM orders WHERE id = 103", 5, [["last_update"], ["july"]]
    reads(student, path, (items, 3, ITEMS), (items, 2, ITEMS), latest)
    reads(student, path, (failing_at(500), 5, counted(6)))
    reports(student, path, {"SELECT cost FROM orders": "no such column: cost"})


@visible("query", points=2)
def refuses_writes(student: Student) -> None:
    """Writes are refused, and reading still works"""
    database, path = database_of(student, SHOP)
    writes = ["DROP TABLE orders", "WITH a AS (SELECT 1) DELETE FROM orders"]
    refuses(student, database, path, [*writes, "VACUUM INTO '{file}'"])
    reads(student, path, ("SELECT id, item FROM orders", 5, ITEMS))


@visible("agent", points=1.5)
def agent_only_reads(student: Student) -> None:
    """The agent's model can read the database, and cannot change it"""
    serves(student, SHOP, TABLES, (counting(30), counted(30)), "DROP TABLE orders")
