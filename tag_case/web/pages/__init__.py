"""The routes of the workspace, one file for each part of it."""
