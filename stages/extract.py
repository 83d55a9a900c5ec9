"""Extract the text of each distinct attachment."""

from tag_case.runtime.earlier import earlier_outputs
from tag_case.runtime.params import param, read_mail_folders
from tag_case.runtime.scheduler import named_cluster
from tag_case.runtime.workspace import Dataset
from tag_core.extract.extract_files import extract_files
from tag_core.extract.schema import DOCUMENTS_FILE
from tag_core.extract.settings import ExtractSettings


def main(name: str) -> None:
    dataset, settings = Dataset(name), param(ExtractSettings, "extract")
    sources = list(read_mail_folders(dataset).values())
    output = dataset.data(DOCUMENTS_FILE)
    (earlier,) = earlier_outputs(output)
    with named_cluster("the attachments") as cluster:
        summary = extract_files(sources, output, settings, earlier, cluster)
    print(
        f"{summary.files:,} distinct attached files, of which {summary.with_text:,} gave text; "
        f"{summary.reused:,} were known from the last run."
    )
    for problem, count in summary.problems.most_common():
        print(f"  {count:,}: {problem}")
    if summary.problems:
        print(f"  Each is listed in {output}")
