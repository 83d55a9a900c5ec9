"""Every step by which `tag init` brings a case of an older format up to date. Each can be run twice."""
