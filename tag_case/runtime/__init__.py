"""What a stage needs in order to run inside a case."""
