"""Internet mail: .eml files, maildirs and mboxes."""
