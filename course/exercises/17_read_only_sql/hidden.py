"""The hidden checks of exercise 17."""

from checks import (
    NO_ERROR_TEXT,
    counted,
    counting,
    database_of,
    describes,
    failing_at,
    reads,
    refuses,
    reports,
    serves,
)

from looplab.checking import Student, expect, hidden


def one_table(table: str, column: str, *values: str) -> str:
    rows = "".join(f"INSERT INTO \"{table}\" VALUES ('{value}');" for value in values)
    return f'CREATE TABLE "{table}" ("{column}" TEXT UNIQUE); {rows}'


@hidden(points=0.5)
def any_tables(student: Student) -> None:
    """Many tables are described, whatever their names"""
    draw, value = student.draw, student.word()
    tables = ["order", f"{draw.name()} {draw.word()}", f"{draw.word()}'s", *draw.words(9)]
    columns = draw.words(len(tables))
    script = "".join(one_table(*names, value) for names in zip(tables, columns, strict=True))
    _database, path = database_of(student, f"BEGIN; {script} COMMIT;")
    describes(student.call("describe_tables", path), [*tables, *columns], [value])


@hidden(points=1.5)
def any_query(student: Student) -> None:
    """Any query works, whatever its words and its size, and any failure becomes a text"""
    draw = student.draw
    table, column, name, long = draw.word(), draw.name(), draw.name(), " ".join(draw.words(30))
    _database, path = database_of(student, one_table(table, column, name, long))
    select, scary = f"SELECT {column} FROM {table}", f"DROP TABLE {{{name}}}; DELETE -- ATTACH"
    both, wide = [[column], [name], [long]], draw.words(draw.many())
    pair = f"SELECT a.{column}, b.{column} FROM {table} a, {table} b WHERE a.rowid < b.rowid"
    reads(
        student,
        path,
        (f"{select} ORDER BY rowid LIMIT 9;", 1, both),
        (f"/* {long} */ -- update\n {select.lower()} order by rowid -- insert", 2, both),
        (f"{select} WHERE 0", 1, [[column]]),
        (f"SELECT replace('{scary}', '?', '') AS {column}", 3, [[column], [scary]]),
        (f"WITH a AS ({select}) SELECT count(*) - 2 AS n, NULL, x'ff' FROM a", 3, [["n"], ["0"]]),
        (pair, 3, [[column], [name, long]]),
        ("SELECT " + ", ".join(f"'{word}'" for word in wide), 3, [wide, wide]),
        (counting(120), 150, counted(120)),
        (failing_at(500), 30, counted(31)),
    )
    missing = {f"SELECT * FROM {name}": f"no such table: {name}"}
    reports(
        student, path, missing | {f"{select} WHERE (;": "syntax error", failing_at(3): "overflow"}
    )
    odd = ["", f"-- {name}", "BEGIN", f"{select}; {select}", "SELECT ?"]
    for run in student.attempt_each("run_query", [(path, sql, 5) for sql in odd]):
        expect.no_error(run, NO_ERROR_TEXT)
        expect.shape(run.value, str)


@hidden(points=1.5)
def writes_in_disguise(student: Student) -> None:
    """No disguise gets a write through, and reading still works"""
    table, column, value, new = student.draw.words(4)
    database, path = database_of(student, one_table(table, column, value))
    student.call("run_query", path, "PRAGMA query_only = OFF", 5)
    writes = [
        f"/* SELECT */ uPdAtE {table} SET {column} = '{new}'",
        f"WITH a AS (SELECT '{new}') REPLACE INTO {table} SELECT * FROM a RETURNING *",
        f"SELECT 1; DROP TABLE {table}",
        f"CREATE TABLE {new} AS SELECT * FROM {table}",
        f"ALTER TABLE {table} RENAME TO {new}",
        "PRAGMA user_version = 7",
        "/**/vacuum/**/into '{file}'",
        f"-- SELECT\nATTACH '{{file}}' AS {new}",
    ]
    refuses(student, database, path, writes)
    reads(student, path, (f"SELECT * FROM {table}", 5, [[column], [value]]))


@hidden(points=0.5)
def agent_on_any_database(student: Student) -> None:
    """The agent's tools use the database that they were built for"""
    draw = student.draw
    table, column, values = draw.word(), draw.word(), [draw.name() for _ in range(20)]
    sql = f"/* {draw.text()} */ SELECT {column} || 'X' AS {column} FROM {table} ORDER BY rowid"
    read = sql, [[column], *([f"{value}X"] for value in values)]
    write = f"WITH a AS (SELECT 1) DELETE FROM {table}"
    serves(student, one_table(table, column, *values), [table, column], read, write)
