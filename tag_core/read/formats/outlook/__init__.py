"""Outlook's .msg, PST and OST files."""
