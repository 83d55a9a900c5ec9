"""What mail may hold to attack whoever reads it."""

from tag_core.base.store import read_table, write_table

SCRIPT = '<script>window.hacked=1</script><img src=x onerror="window.hacked=1">'
CONTROLS = "\x1b[2J\x1b]0;owned\x07\x9b31m\r\x08\u202e"


def overwrite(graph, person, **values):
    """Give a person what parsing would not, such as a hostile name."""
    for path in (graph / "people.parquet", graph / "everyone.parquet"):
        people = read_table(path)
        rows = [row | values if row["person"] == person else row for row in people.to_pylist()]
        write_table(path, people.from_pylist(rows, people.schema))
