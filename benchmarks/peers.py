"""The scripts that a team would write in place of erpclean, for the table of `orders`."""


def pandera_script(source, target):
    """`read_sql`, pandera and `to_sql`: a cleaned table and a log of failures."""
    import pandas as pd
    import pandera.pandas as pandera
    import sqlalchemy as sa

    from benchmarks.orders import PLANTS, STATUSES, UNITS

    with sa.create_engine(source).connect() as connection:
        frame = pd.read_sql("SELECT * FROM orders", connection)
        codes = pd.read_sql("SELECT code FROM items", connection)["code"]
    check, column = pandera.Check, pandera.Column
    schema = pandera.DataFrameSchema(
        {
            "id": column(unique=True),
            "number": column(
                checks=[check.str_matches(r"^WO-\d{8}$"), check(lambda s: ~s.duplicated(False))]
            ),
            "item": column(checks=check.isin(codes.tolist())),
            "plant": column(checks=check.isin(PLANTS)),
            "status": column(checks=check.isin(STATUSES)),
            "unit": column(checks=check.isin(UNITS)),
            "quantity": column(checks=[check.ge(1), check.le(100_000)]),
            "scrapped": column(checks=check.ge(0)),
            "price": column(checks=check.ge(0)),
        },
        checks=[
            check(lambda f: f["start_at"] <= f["end_at"], name="dates", ignore_na=False),
            check(lambda f: f["scrapped"] <= f["quantity"], name="scrap", ignore_na=False),
        ],
    )
    try:
        schema.validate(frame, lazy=True, inplace=True)
        failures = pd.DataFrame(columns=["index", "column", "check", "failure_case"])
    except pandera.errors.SchemaErrors as errors:
        failures = errors.failure_cases
    frame["_quality"] = "ok"
    frame.loc[failures["index"].unique(), "_quality"] = "invalid"
    log = failures[["index", "column", "failure_case"]].assign(check=failures["check"].str[:60])
    with sa.create_engine(target).begin() as connection:
        frame.to_sql("clean_orders", connection, index=False, if_exists="replace", chunksize=50_000)
        log.astype(str).to_sql("failures", connection, index=False, if_exists="replace")


def bare_copy(source, target, tables):
    """`read_sql` and `to_sql`, with no checks at all."""
    import pandas as pd
    import sqlalchemy as sa

    with sa.create_engine(source).connect() as reading, sa.create_engine(target).begin() as writing:
        for table in tables:
            frame = pd.read_sql(f'SELECT * FROM "{table}"', reading)
            frame.to_sql(table, writing, index=False, if_exists="replace", chunksize=50_000)


def pointblank_failures(frame, codes):
    """Each check's failing ids, from pointblank on a polars frame."""
    import pointblank as pb
    import polars as pl

    from benchmarks.orders import PLANTS, STATUSES, UNITS

    blanks_apart = pl.col("number").fill_null(pl.col("id").cast(pl.String))
    validation = (
        pb.Validate(frame)
        .rows_distinct("id")
        .col_vals_not_null("number")
        .rows_distinct("number", pre=lambda rows: rows.with_columns(blanks_apart))
        .col_vals_regex("number", r"^WO-\d{8}$", na_pass=True)
        .col_vals_not_null("item")
        .col_vals_in_set("item", [*codes, None])
        .col_vals_in_set("plant", PLANTS)
        .col_vals_in_set("status", STATUSES)
        .col_vals_in_set("unit", UNITS)
        .col_vals_ge("quantity", 1)
        .col_vals_le("quantity", 100_000)
        .col_vals_ge("scrapped", 0)
        .col_vals_ge("price", 0)
        .col_vals_le("start_at", pb.col("end_at"))
        .col_vals_le("scrapped", pb.col("quantity"))
        .interrogate(extract_limit=len(frame), collect_tbl_checked=False)
    )
    extracts = [pair for pair in validation.get_data_extracts().items() if pair[1] is not None]
    return {step: frame["id"].gather(rows["_row_num_"] - 1) for step, rows in extracts}


def tuned_script(source, target):
    """The fastest reader, pointblank on polars, and the fastest bulk write, for SQLite."""
    import polars as pl
    from adbc_driver_sqlite import dbapi

    from benchmarks.orders import DDL

    with dbapi.connect(source) as connection, connection.cursor() as cursor:
        cursor.adbc_statement.set_options(**{"adbc.sqlite.query.batch_rows": 500_000})
        frame = pl.from_arrow(
            cursor.execute("SELECT * FROM orders").fetch_arrow_table(), rechunk=False
        )
        codes = cursor.execute("SELECT code FROM items").fetch_arrow_table()["code"].to_pylist()
    dated = frame.with_columns(pl.col("start_at", "end_at").str.to_date("%Y-%m-%d"))
    failures = pointblank_failures(dated, codes)
    log = pl.concat(ids.to_frame().with_columns(step=step) for step, ids in failures.items())
    invalid = pl.col("id").is_in(log["id"].implode())
    frame = frame.with_columns(
        _quality=pl.when(invalid).then(pl.lit("invalid")).otherwise(pl.lit("ok"))
    )
    create = DDL[1].replace("orders", "clean_orders").removesuffix(")") + ", _quality VARCHAR(7))"
    with dbapi.connect(target) as connection, connection.cursor() as cursor:
        cursor.execute("DROP TABLE IF EXISTS clean_orders")
        cursor.execute(create)
        cursor.adbc_ingest("clean_orders", frame.to_arrow(), mode="append")
        cursor.adbc_ingest("failures", log.to_arrow(), mode="replace")
        connection.commit()
