from benchmarks.harness import Comparison, Timing
from benchmarks.table import print_table


def growing(bench):
    yield Comparison("Linear", "a peer", Timing(2 * bench.scale, 100), Timing(6, 300), goal=2)
    yield f"A note at {bench.scale}"
    yield Comparison("Quadratic", "none", Timing(0.05 * bench.scale**2))


def failing(bench):
    yield Comparison("Slow", "a peer", Timing(4), Timing(6), goal=2)
    raise ValueError("the sides disagree")


def printed(capsys, cases, growth):
    finished = print_table(cases, seed=1, scale=1, repeats=1, growth=growth)
    return finished, capsys.readouterr().out.splitlines()[4:]


def test_growth_stands_beside_each_comparison(capsys):
    assert printed(capsys, {"one": growing}, growth=True) == (
        True,
        [
            "| one | Linear | a peer | 2.00 s, 100 MB | 6.00 s, 300 MB | 3.00× | 2× | 10× |",
            "| one | A note at 1 |",
            "| one | Quadratic | none | 50.0 ms |  |  |  | 100×, missed |",
        ],
    )


def test_a_failing_case_keeps_its_lines_and_the_next_case_runs(capsys):
    finished, lines = printed(capsys, {"one": failing, "two": growing}, growth=False)

    assert not finished
    assert lines[:3] == [
        "| one | Slow | a peer | 4.00 s | 6.00 s | 1.50× | 2×, missed |",
        "| one | Failed: ValueError('the sides disagree') |",
        "| two | Linear | a peer | 2.00 s, 100 MB | 6.00 s, 300 MB | 3.00× | 2× |",
    ]
