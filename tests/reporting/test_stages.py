from farvox.reporting.table import DASH
from farvox.reporting.tables.stages import stages_table


def benchmark(folder, name, seconds, mebibytes):
    (folder / name).write_text(f"s\th:m:s\tmax_rss\n{seconds}\t0:00:00\t{mebibytes}\n")
    return str(folder / name)


def test_times_add_up_and_memory_is_the_largest_jobs(tmp_path):
    shards = [benchmark(tmp_path, "0", 59.6, 1000), benchmark(tmp_path, "1", 90_000, 500), "deleted"]
    stages = [
        {"stage": "trials", "system": "", "label": "", "files": [benchmark(tmp_path, "quick", 0.2, "NA")]},
        {"stage": "features", "system": "", "label": "", "files": ["deleted"]},
        {"stage": "embed", "system": "net", "label": "A net", "files": shards},
    ]
    table = stages_table("Stages", stages)

    assert [[cell.parts[0].text for cell in row.cells] for row in table.grids[0].body] == [
        ["trials", "1", "0:00:00", "0:00:00", DASH],
        ["embed, A net", "2", "25:01:00", "25:00:00", "1,049"],
        ["Total", "3", "25:01:00", "25:00:00", "1,049"],
    ]
    assert [table.records[1][column] for column in table.columns] == [
        "embed",
        "net",
        2,
        90_059.6,
        90_000,
        1049,
    ]
